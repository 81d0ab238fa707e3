// The tree as it stands at this step. A large one is folded around the node in question,
// under a small map of the whole.

import { button, clamp, classes, html, patch, svg, textWidth } from "./dom.js";
import { LONG_NAME, shortened } from "./shorten.js";
import { fill } from "./templates.js";
import { layOut, layOutAround } from "./tree-layout.js";

const NOTE_SIZE = 14;
const LEAST_SHRINK = 0.84;
const ZIGZAG_ROOM = 74;

// Each node lists the faces that it shows over the steps; a face without a title hides it.
function facesAt(panel, { spotlight, stepIndex, values }) {
  const shown = new Map();
  for (const node of panel.nodes) {
    const face = node.faces.findLast(({ since }) => since <= stepIndex);
    if (face?.title) shown.set(node.path, { ...node, ...face });
  }
  for (const node of spotlight.trial) {
    const given = Object.entries(node).filter(([, value]) => value !== null);
    const filled = given.map(([name, value]) => [name, typeof value === "string" ? fill(value, values) : value]);
    shown.set(node.path, { ...shown.get(node.path), ...Object.fromEntries(filled) });
  }
  return shown;
}

const measurer = (size, { unit, family }) => (text) => textWidth(text, `600 ${size * unit}px ${family}`);

// The first of the layouts (each a list of lines) that fits, shrunk a little if need be.
function fitLines(choices, room, stage) {
  let fitted;
  for (const lines of choices) {
    const width = Math.max(...lines.map(([text, size]) => measurer(size, stage)(text)));
    fitted = { lines, width, shrink: Math.min(1, room / width) };
    if (fitted.shrink > LEAST_SHRINK) return fitted;
  }
  // Rather cut a long name short than make it too small to read. Pointing shows all of it.
  const [[text, size]] = fitted.lines;
  const kept = shortened(text, room / LEAST_SHRINK, measurer(size, stage));
  const width = measurer(size, stage)(kept);
  return { lines: [[kept, size]], width, shrink: Math.min(1, room / width) };
}

function drawNode(node, spot, stage) {
  const { unit, spotlight } = stage;
  const title = [node.title, 17];
  const abridged = (text) => (text.length > LONG_NAME ? shortened(text, spot.room - 16 * unit, measurer(15, stage)) : text);
  const wrapped = node.title.split(/ (?=<)|(?<=^\S+) (?=\S+ \S+\?$)/).map((text) => [abridged(text), 15]);
  const notes = node.note.split(" · ").map((text) => [text, NOTE_SIZE]);
  const choices = [[title, [node.note, NOTE_SIZE]], [title, ...notes], [...wrapped, notes.at(-1)], wrapped, [[node.short, NOTE_SIZE]]];
  const { lines, width, shrink } = fitLines(spot.zigzag ? choices.slice(-1) : choices, spot.room - 12 * unit, stage);
  // A player that is being mounted or taken away has no room at all.
  const boxWidth = Math.max(0, Math.min(spot.room - 4 * unit, width * shrink + 22 * unit));
  const lineHeight = 18 * unit;
  spot.height = lines.length * lineHeight + 11 * unit;
  const texts = lines.map(([text, size], index) => {
    const y = (index - (lines.length - 1) / 2) * lineHeight;
    const isNote = index > 0 && size === NOTE_SIZE;
    return svg("text", { class: isNote ? "note" : "title", y, "font-size": size * unit * shrink }, text);
  });
  const lit = spotlight.trail?.startsWith(node.path) || node.path === spotlight.node;
  return svg(
    "g",
    {
      class: classes("node", node.role, lit && "chosen"),
      transform: `translate(${spot.x},${spot.y})`,
      "data-node": node.path,
      "data-place": node.place,
    },
    svg("title", {}, `${node.title} · ${node.note}`),
    svg("rect", { x: -boxWidth / 2, y: -spot.height / 2, width: boxWidth, height: spot.height, rx: 8 * unit }),
    texts,
  );
}

function drawEdge(node, from, to, stage) {
  const { unit, spotlight, labels } = stage;
  const side = node.path.endsWith("L") ? "left" : "right";
  const [top, bottom] = [from.y + from.height / 2, to.y - to.height / 2];
  const middle = (top + bottom) / 2;
  const d = `M${from.x},${top}C${from.x},${middle} ${to.x},${middle} ${to.x},${bottom}`;
  const travelled = spotlight.trail?.startsWith(node.path);
  const outward = side === "left" ? -1 : 1;
  const crowded = to.zigzag || to.room < 70 * unit;
  // The words stay between the parent's middle and the edge of the child's room.
  const room = Math.abs(to.x - from.x) + to.room / 2 - 6 * unit;
  const measure = measurer(14, stage);
  const words = [!crowded && shortened(node.edge, room, measure), node.takes_missing && labels.missing].filter(Boolean);
  const offset = Math.min(0.75 * Math.abs(to.x - from.x) + 9 * unit, room - Math.max(...words.map(measure)));
  const x = from.x + outward * (crowded ? 5 * unit : Math.max(offset, 4 * unit));
  const texts = words.map((text, index) =>
    svg(
      "text",
      {
        class: classes("edge-label", text === labels.missing ? "missing" : side, `beside-${side}`),
        x,
        y: crowded ? from.y + (side === "left" ? 40 : 53) * unit : middle + (index - (words.length - 1) / 2) * 14 * unit - 2 * unit,
      },
      text,
    ),
  );
  const look = classes("edge", side, node.role === "cut" && "cut", travelled && "travelled");
  return [svg("path", { class: look, d, "stroke-width": (1.5 + 8 * node.share) * unit }), ...texts];
}

export class Tree {
  constructor(body, panel) {
    Object.assign(this, { body, panel, size: [body.clientWidth, body.clientHeight] });
    body.addEventListener("click", ({ target }) => {
      if (target.matches(".enlarge")) this.stage.enlarge(panel);
      else if ("unfold" in target.dataset) this.update(this.stage, target.dataset.unfold);
    });
  }

  // `lookAt` is a node that the learner unfolded; the next step goes back to the step's own.
  update(stage, lookAt) {
    if (stage === this.stage && lookAt === undefined) return;
    this.stage = stage;
    const isReady = this.ready?.stage === stage && lookAt === undefined;
    patch(this.body, isReady ? this.ready.parts : this.draw(stage, lookAt));
    this.ready = null;
  }

  prepare(stage) {
    this.ready = { stage, parts: this.draw(stage) };
  }

  draw(stage, lookAt) {
    const { unit, spotlight } = stage;
    const shown = facesAt(this.panel, stage);
    // Nodes still to come keep their room, so that nothing moves as the tree grows.
    const toCome = this.panel.nodes.filter(({ faces }) => faces[0].since > stage.stepIndex && !stage.roomy);
    const paths = new Set([...toCome.map((node) => node.path), ...shown.keys()]);
    let [width, height] = this.size;
    const whole = layOut(paths, "", Infinity);
    let layout = whole;
    if (stage.roomy) {
      [width, height] = [Math.max(width, whole.slots * 80 * unit), Math.max(height - 20, whole.levels * 84 * unit)];
    } else {
      const focus = lookAt ?? spotlight.trail ?? spotlight.node ?? "";
      // Around a split, nodes get room for their sums. Otherwise as much as possible is shown.
      const closeUp = spotlight.trail === null && spotlight.node !== null && paths.has(`${spotlight.node}L`);
      const slots = width / ((closeUp ? 88 : 46) * unit);
      layout = layOutAround(paths, focus, lookAt ? 2 : 1, slots, Math.max(3, Math.floor(height / (78 * unit))));
    }
    const mapHeight = layout.placed.size < paths.size ? 54 * unit : 0;
    const rowHeight = Math.min(135 * unit, (height - mapHeight - 84 * unit) / Math.max(1, layout.levels - 1));
    const top = (height + mapHeight - rowHeight * (layout.levels - 1)) / 2 - 10 * unit;

    const spots = new Map();
    for (const { path, x, level, room, folded } of layout.placed.values()) {
      const spot = { x: x * width, y: top + level * rowHeight, room: room * width, folded };
      // A crowded bottom row zigzags, which gives each of its boxes more width.
      if (level === layout.levels - 1 && width / layout.slots < ZIGZAG_ROOM * unit && !stage.roomy) {
        spot.y += (path.endsWith("L") ? -4 : 28) * unit;
        Object.assign(spot, { x: clamp(spot.x, 30 * unit, width - 30 * unit), room: ZIGZAG_ROOM * unit, zigzag: true });
      }
      if (shown.has(path)) spots.set(path, spot);
    }
    const nodes = [...spots].map(([path, spot]) => drawNode(shown.get(path), spot, stage));
    const edges = [...spots]
      .filter(([path]) => path && spots.has(path.slice(0, -1)))
      .flatMap(([path, spot]) => drawEdge(shown.get(path), spots.get(path.slice(0, -1)), spot, stage));
    const folds = [...spots]
      .filter(([path, spot]) => spot.folded && shown.has(`${path}L`))
      .map(([path, { x, y, height: boxHeight }]) => {
        const place = { x, y: y + boxHeight / 2 + 5 * unit };
        return svg("text", { class: "fold", ...place, "data-unfold": path }, "• • •");
      });
    const map = spots.size < shown.size && this.drawMap(whole, shown, spots, [width - 96 * unit, mapHeight - 14 * unit], stage);
    const drawing = svg("svg", { width, height, role: "group", "aria-label": this.panel.title }, [[map], edges, nodes, folds].map((layer) => svg("g", {}, layer)));
    const enlarge = button(stage.labels.whole_tree, { class: "link enlarge" });
    const small = spots.size < shown.size || spots.size > 7;
    return [html("div", { class: "canvas", tabindex: stage.roomy ? 0 : null }, drawing), ...(small && !stage.roomy ? [enlarge] : [])];
  }

  drawMap(whole, shown, spots, [width, height], stage) {
    const at = (path) => {
      const { x, level } = whole.placed.get(path);
      return [5 + x * (width + 86 * stage.unit), 5 + (level / (whole.levels - 1)) * height];
    };
    const paths = [...shown.keys()];
    const links = paths.filter(Boolean).map((path) => `M${at(path.slice(0, -1))}L${at(path)}`);
    const dots = paths.map((path) => {
      const [cx, cy] = at(path);
      const look = classes(spots.has(path) && "in-view", path === stage.spotlight.node && "chosen");
      return svg("circle", { class: look, cx, cy, r: 3 * stage.unit, "data-unfold": path });
    });
    return svg("g", { class: "map" }, svg("path", { d: links.join("") }), dots);
  }
}
