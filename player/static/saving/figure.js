// A panel as an SVG or PNG file that stands alone: whatever the style sheets decided is written in.

import { html, svg } from "../dom.js";
import { layOut } from "../tree-layout.js";
import { Tree } from "../tree.js";
import { boxShape, copyOfSvg, paintOf, wordsOf } from "./tracing.js";

const MARGIN = 16;
const PNG_WIDTH = 2400;
// Browsers refuse a larger canvas.
const LONGEST_SIDE = 16_000;
const MOST_PIXELS = 16_000_000;
const LEAF_EMS = 11;
const LEVEL_EMS = 8.5;

// The shapes for an element and all within it, in the coordinates of the window.
function trace(node) {
  if (node instanceof Text) return wordsOf(node);
  if (!node.checkVisibility({ visibilityProperty: true }) || node.matches(".link, .tab, .save")) return [];
  const { x, y, width, height } = node.getBoundingClientRect();
  if (node instanceof SVGSVGElement) {
    const { a, b, c, d, e, f } = node.getScreenCTM();
    return [svg("g", { transform: `matrix(${[a, b, c, d, e, f]})` }, [...node.children].flatMap(copyOfSvg))];
  }
  if (node instanceof HTMLCanvasElement) return [svg("image", { x, y, width, height, preserveAspectRatio: "none", href: node.toDataURL() })];
  const shapes = [...boxShape(node), ...[...node.childNodes].flatMap(trace)];
  const { opacity } = getComputedStyle(node);
  return opacity < 1 ? [svg("g", { opacity }, shapes)] : shapes;
}

function boundsOf(shapes) {
  const bench = document.body.appendChild(svg("svg", { style: "position:fixed" }, shapes));
  const bounds = shapes.getBBox();
  bench.remove();
  return bounds;
}

export function asSvg(body, heading, background) {
  const { fontFamily, fontSize } = getComputedStyle(body);
  const family = { "font-family": `${fontFamily}, Calibri, Arial, "Noto Sans CJK SC", "Microsoft YaHei", sans-serif` };
  const shapes = svg("g", family, trace(body));
  const inside = boundsOf(shapes);
  const size = Number.parseFloat(fontSize);
  const look = { "font-size": size, "font-weight": 600, fill: paintOf(getComputedStyle(body).color).colour };
  const title = svg("text", { x: inside.x, y: inside.y - size, ...look }, heading);
  const figure = svg("g", family, heading && title, shapes);

  const bounds = boundsOf(figure);
  const [x, y] = [bounds.x, bounds.y].map((start) => Math.floor(start - MARGIN));
  const [width, height] = [bounds.width, bounds.height].map((length) => Math.ceil(length + 2 * MARGIN));
  const fill = paintOf(background).colour;
  const page = svg("svg", { width, height, viewBox: [x, y, width, height].join(" ") }, svg("title", {}, heading), svg("rect", { x, y, width, height, fill }), figure);
  // XML has no way to hold a control character.
  const source = new XMLSerializer().serializeToString(page).replace(/[\p{Cc}\ufffe\uffff]/gu, " ").toWellFormed();
  return { source: `<?xml version="1.0" encoding="UTF-8"?>\n${source}\n`, width, height };
}

export async function asPng({ source, width, height }) {
  const image = html("img", { src: `data:image/svg+xml;charset=utf-8,${encodeURIComponent(source)}` });
  await image.decode();
  const scale = Math.min(Math.max(2, PNG_WIDTH / width), LONGEST_SIDE / Math.max(width, height), Math.sqrt(MOST_PIXELS / (width * height)));
  const canvas = html("canvas", { width: Math.round(width * scale), height: Math.ceil(height * scale) });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

// On screen a large tree is folded and its labels shortened. This draws it with room for all.
export function withWholeTree(stage, panel, use) {
  const body = stage.player.root.appendChild(html("div", { class: "body", style: "position:fixed;top:0;left:0" }));
  const view = { ...stage.view(), roomy: true };
  new Tree(body, panel).update(view);
  const nodes = [...body.querySelectorAll(".node")];
  const { slots, levels } = layOut(new Set(nodes.map((node) => node.dataset.node)), "", Infinity);
  const leafEms = Math.max(LEAF_EMS, ...nodes.map((node) => 0.3 * node.firstChild.textContent.split(" · ")[0].length));
  Object.assign(body.style, { width: `${Math.max(2, slots) * leafEms}em`, height: `${levels * LEVEL_EMS}em` });
  new Tree(body, panel).update(view);
  const result = use(body);
  body.remove();
  return result;
}
