// The shapes that charts are made of. Each takes a mark and the plot's scales, x and y.

import { clamp, classes, entry, links, svg } from "./dom.js";

const MOST_SEPARATE_SHAPES = 40;

const each = (mark, draw) => (mark.x ?? mark.x0).map((_, index) => draw(index));

// What can be clicked stays an element of its own, which the keyboard can reach too.
const isDense = (mark) =>
  (mark.x ?? mark.x0).length > MOST_SEPARATE_SHAPES && !Array.isArray(mark.role) && !(mark.label ?? mark.node ?? mark.focus ?? mark.place ?? mark.request);

const tenths = (pixels) => Math.round(10 * pixels) / 10;
const cross = (x, y, r) => `M${tenths(x - r)},${tenths(y - r)}l${2 * r},${2 * r}m0,${-2 * r}l${-2 * r},${2 * r}`;
const disc = (x, y, r) => `M${tenths(x - r)},${tenths(y)}a${r},${r} 0 1 0 ${2 * r},0a${r},${r} 0 1 0 ${-2 * r},0`;

function points(mark, { x, y, unit, cloud }) {
  const spots = each(mark, (index) => [x(mark.x[index]), y(mark.y[index]), tenths((mark.radius ?? 4) * unit * (entry(mark.size, index) ?? 1))]);
  const outline = mark.shape === "cross" ? cross : disc;
  if (isDense(mark)) return cloud(classes("point", mark.shape, mark.role), spots.map((spot) => outline(...spot)), mark.row, spots);
  return spots.map(([cx, cy, r], index) => {
    const look = { class: classes("point", mark.shape, entry(mark.role, index)), ...links(mark, index) };
    if (mark.shape === "cross") return svg("path", { ...look, d: cross(cx, cy, r) });
    if (!mark.label) return svg("circle", { ...look, cx, cy, r });
    return svg("g", look, svg("circle", { cx, cy, r }), svg("text", { x: cx, y: cy }, mark.label[index]));
  });
}

function line(mark, { x, y }) {
  // A null lifts the pen.
  const moves = each(mark, (index) => {
    if (mark.y[index] === null) return "";
    const pen = index && mark.y[index - 1] !== null ? "L" : "M";
    return `${pen}${x(mark.x[index]).toFixed(1)},${y(mark.y[index]).toFixed(1)}`;
  });
  return svg("path", { class: classes("line", mark.shape, mark.role), d: moves.join("") });
}

function segments(mark, { x, y, unit, cloud }) {
  const ends = each(mark, (index) => [x(mark.x0[index]), y(mark.y0[index]), x(mark.x1[index]), y(mark.y1[index])].map(tenths));
  const outlines = ends.map(([x0, y0, x1, y1]) => {
    let d = mark.bend ? `M${x0},${y0}Q${(x0 + x1) / 2 + mark.bend * Math.abs(y1 - y0)},${(y0 + y1) / 2} ${x1},${y1}` : `M${x0},${y0}L${x1},${y1}`;
    const length = Math.hypot(x1 - x0, y1 - y0);
    if (mark.shape === "arrow" && length > 2) {
      const head = Math.min(6 * unit, length) / length;
      const [dx, dy] = [(x1 - x0) * head, (y1 - y0) * head];
      d += `m${-dx - dy * 0.7},${-dy + dx * 0.7}L${x1},${y1}l${-dx + dy * 0.7},${-dy - dx * 0.7}`;
    }
    return d;
  });
  if (isDense(mark)) return cloud(classes("segment", mark.shape, mark.role), outlines, mark.row, ends.map(([x0, y0]) => [x0, y0]));
  return outlines.map((d, index) => svg("path", { class: classes("segment", mark.shape, entry(mark.role, index)), d, ...links(mark, index) }));
}

function boxes(mark, { x, y }) {
  return each(mark, (index) => {
    const [x0, x1, y0, y1] = [x(mark.x0[index]), x(mark.x1[index]), y(mark.y0[index]), y(mark.y1[index])];
    return svg("rect", {
      class: classes("box", mark.shape, entry(mark.role, index)),
      x: Math.min(x0, x1),
      y: Math.min(y0, y1),
      width: Math.max(1, Math.abs(x1 - x0)),
      height: Math.max(1, Math.abs(y1 - y0)),
      rx: 2,
      ...links(mark, index),
    });
  });
}

const NUDGES = { above: [0, -13], below: [0, 15], before: [-8, 0], after: [8, 0], on: [0, 0] };

function labels(mark, { x, y, unit, measure, width }) {
  return each(mark, (index) => {
    const [across, down] = NUDGES[entry(mark.side, index)];
    const half = measure(mark.text[index]) / 2;
    const middle = x(mark.x[index]) + across * unit + Math.sign(across) * half;
    const place = { x: clamp(middle, half + 2, width - half - 2), y: y(mark.y[index]) + down * unit };
    return svg("text", { class: classes("label", entry(mark.role, index)), ...place }, mark.text[index]);
  });
}

export const MARKS = { points, line, segments, boxes, labels };
