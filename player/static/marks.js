// The shapes that charts are made of. Each takes a mark and the plot's scales, x and y.

import { clamp, classes, entry, links, svg } from "./dom.js";

const each = (mark, draw) => (mark.x ?? mark.x0).map((_, index) => draw(index));

function points(mark, { x, y, unit }) {
  const radius = (mark.radius ?? 4) * unit;
  return each(mark, (index) => {
    const [cx, cy] = [x(mark.x[index]), y(mark.y[index])];
    const r = radius * (entry(mark.size, index) ?? 1);
    const look = { class: classes("point", mark.shape, entry(mark.role, index)), ...links(mark, index) };
    if (mark.shape === "cross") {
      return svg("path", { ...look, d: `M${cx - r},${cy - r}l${2 * r},${2 * r}m0,${-2 * r}l${-2 * r},${2 * r}` });
    }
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

function segments(mark, { x, y, unit }) {
  return each(mark, (index) => {
    const [x0, y0, x1, y1] = [x(mark.x0[index]), y(mark.y0[index]), x(mark.x1[index]), y(mark.y1[index])];
    let d = mark.bend ? `M${x0},${y0}Q${(x0 + x1) / 2 + mark.bend * Math.abs(y1 - y0)},${(y0 + y1) / 2} ${x1},${y1}` : `M${x0},${y0}L${x1},${y1}`;
    const length = Math.hypot(x1 - x0, y1 - y0);
    if (mark.shape === "arrow" && length > 2) {
      const head = Math.min(6 * unit, length) / length;
      const [dx, dy] = [(x1 - x0) * head, (y1 - y0) * head];
      d += `m${-dx - dy * 0.7},${-dy + dx * 0.7}L${x1},${y1}l${-dx + dy * 0.7},${-dy - dx * 0.7}`;
    }
    return svg("path", { class: classes("segment", mark.shape, entry(mark.role, index)), d, ...links(mark, index) });
  });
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
