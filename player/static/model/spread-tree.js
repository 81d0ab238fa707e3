// A finished tree with a small histogram in each node. One that is too large for its panel scrolls.

import { button, clamp, classes, html, svg, textWidth } from "../dom.js";
import { shortened } from "../shorten.js";
import { layOut } from "../tree-layout.js";

// The room across for a leaf, and down for a level. A split has the room of two leaves.
const SLOT = { least: 70, most: 190 };
const LEVEL = { least: 98, most: 150 };
const EDGE_HEIGHT = 26;
const ZOOM = { least: 0.5, most: 1.5 };

// Words are cut short before they get too small to read, but numbers never are.
function fitted(text, size, room, { unit, family }, attributes) {
  const measure = (words) => textWidth(words, `600 ${size * unit}px ${family}`);
  const shown = shortened(text, room / 0.9, measure);
  return svg("text", { ...attributes, style: `font-size:${size * unit * Math.min(1, room / measure(shown))}px` }, shown);
}

function drawHistogram({ roles, heights, solid, levels, cut, ends }, [left, top, width, height], stage) {
  const { unit } = stage;
  const floor = top + height - 12 * unit;
  const [step, tall] = [Math.min(width / roles.length, 26 * unit), floor - top];
  const start = left + (width - step * roles.length) / 2;
  const bar = (at, share) => (share ? `M${start + at * step},${floor}v${-Math.max(1, share * tall)}h${step - 0.7}V${floor}z` : "");
  const bars = [...new Set(roles)].filter(Boolean).flatMap((role) =>
    [[heights, "soft"], [solid]].map(([shares, shape]) => {
      const d = shares.map((share, at) => (roles[at] === role ? bar(at, share) : "")).join("");
      return d && svg("path", { class: classes("box", role, shape), d });
    }),
  );
  const dots = levels.map((level, at) => (level === null ? "" : `M${start + (at + 0.5) * step},${floor - level * tall}h0`)).join("");
  const lastKnown = roles.at(-1) === "missing" ? roles.length - 2 : roles.length;
  const inset = lastKnown === 2 ? step / 2 : 0;
  const reach = lastKnown === 2 && ends.every((end) => end.length > 3) ? width / 4 - step : -inset;
  const end = (text, x, look) => text && fitted(text, 11, width / 2 - 2, stage, { class: classes("note", !inset && look), x, y: floor + 7 * unit });
  const [low, high] = inset ? [start - reach, start + 2 * step + reach] : [left, Math.max(start + lastKnown * step, left + width * 0.85)];
  return [
    ...bars,
    svg("path", { class: "floor", d: `M${left},${floor}h${width}` }),
    cut !== null && svg("path", { class: "threshold", d: `M${start + cut * step},${top}V${floor + 3 * unit}` }),
    dots && svg("path", { class: "means", d: dots }),
    end(ends[0], low, "beside-right"),
    end(ends[1], high, "beside-left"),
  ];
}

function drawNode(node, { x, y, width, height }, stage) {
  const { unit, spotlight, labels } = stage;
  const room = width - 8 * unit;
  const top = node.histogram ? 0 : height / 2 - 18 * unit;
  const frame = [5 * unit - width / 2, 33 * unit, width - 10 * unit, height - 35 * unit];
  const look = classes("node", node.is_leaf && "value", node.path === spotlight.node && "chosen");
  const deeper = { class: "fold", y: height + 10 * unit, tabindex: 0, role: "button", "data-focus": node.focus };
  return svg(
    "g",
    { class: look, transform: `translate(${x},${y})`, "data-node": node.path },
    svg("title", {}, `${node.title} · ${node.note}`),
    svg("rect", { x: -width / 2, width, height, rx: 7 * unit }),
    fitted(node.title, 15, room, stage, { class: "title", y: top + 11 * unit }),
    fitted(width < 130 * unit ? node.note.split(" · ")[0] : node.note, 12, room, stage, { class: "note", y: top + 25 * unit }),
    node.histogram && drawHistogram(node.histogram, frame, stage),
    node.focus && svg("text", deeper, labels.deeper),
  );
}

function drawEdge(node, from, to, stage) {
  const { unit, labels } = stage;
  const side = node.path.endsWith("L") ? "left" : "right";
  const [top, bottom] = [from.y + from.height, to.y];
  const middle = (top + bottom) / 2;
  const d = `M${from.x},${top}C${from.x},${middle} ${to.x},${middle} ${to.x},${bottom}`;
  // Where room is short, the threshold is left to the title above.
  const answer = node.takes_missing && to.width < 110 * unit && /^[<≥] /.test(node.edge) ? node.edge[0] : node.edge;
  const words = [answer, node.takes_missing && labels.missing].filter(Boolean).join(", ");
  const place = { class: classes("edge-label", side), x: to.x, y: bottom - 8 * unit };
  return [svg("path", { class: classes("edge", side), d, "stroke-width": (1.5 + 6 * node.share) * unit }), fitted(words, 12, to.width, stage, place)];
}

export class SpreadTree {
  constructor(body, panel, stage) {
    const { unit, spotlight } = stage;
    const keys = panel.legend.map(([look, words]) => html("span", {}, look && html("i", { class: `key ${look}` }), words));
    const pane = html("div", { class: "canvas pane", tabindex: 0, role: "group", "aria-label": panel.title });
    body.replaceChildren(pane, html("div", { class: "legend" }, keys));

    const top = panel.nodes[0].path;
    const { placed, slots, levels } = layOut(new Set(panel.nodes.map(({ path }) => path)), top, Infinity);
    const slot = clamp((pane.clientWidth - 2) / slots, SLOT.least * unit, SLOT.most * unit);
    const below = panel.nodes.some(({ focus }) => focus) ? 22 * unit : 2;
    // Shown whole, the tree is shrunk to the pane's width, which leaves more room down it.
    const tall = pane.clientHeight * (stage.roomy ? Math.max(1, (slots * slot) / pane.clientWidth) : 1);
    const level = clamp((tall - below - 2 + EDGE_HEIGHT * unit) / levels, LEVEL.least * unit, LEVEL.most * unit);
    const hasRows = panel.legend.length > 0;
    const height = hasRows ? level - EDGE_HEIGHT * unit : 44 * unit;
    const spots = new Map();
    for (const { path, x, level: depth } of placed.values()) {
      const width = Math.min(SLOT.most * unit, (placed.has(`${path}L`) ? 2 : 1) * slot) - 6 * unit;
      spots.set(path, { x: x * slots * slot, y: 1 + depth * level, width, height });
    }
    const edges = panel.nodes.slice(1).map((node) => drawEdge(node, spots.get(node.path.slice(0, -1)), spots.get(node.path), stage));
    const nodes = panel.nodes.map((node) => drawNode(node, spots.get(node.path), stage));
    const size = { width: slots * slot, height: (levels - 1) * level + height + below };
    const fitting = Math.min(ZOOM.most, pane.clientWidth / size.width, pane.clientHeight / size.height);
    const zoom = Math.max(fitting, stage.roomy ? ZOOM.least : 1);
    const frame = { width: Math.floor(size.width * zoom), height: Math.floor(size.height * zoom), viewBox: `0 0 ${size.width} ${size.height}` };
    pane.append(svg("svg", frame, edges.map(([line]) => line), nodes, edges.map(([, label]) => label)));
    if (fitting < 1 && !stage.roomy) body.append(button(stage.labels.whole_tree, { class: "link enlarge", onclick: () => stage.enlarge(panel) }));
    const { x, y } = spots.get(spotlight.node) ?? spots.get(top);
    pane.scrollTo(x * zoom - pane.clientWidth / 2, y * zoom - pane.clientHeight / 3);
  }

  update() {}
}
