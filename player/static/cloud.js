// Hundreds of a mark's shapes as a few paths. As one element each, they take the browser a whole frame.

import { classes, svg } from "./dom.js";

// Shapes of one path do not darken each other, so neighbours are dealt out to several.
const LAYERS = 6;

export class Cloud {
  // `outlines` has path data for each shape, and `spots` the place at which each is pointed at.
  constructor(look, outlines, rows, spots, light) {
    Object.assign(this, { look, outlines, rows, sideOf: () => undefined });
    const onpointermove = (event) => light({ row: String(rows[this.nearest(event, spots)]) });
    this.shapes = svg("g", rows ? { class: "cloud", onpointermove } : {}, this.paths(look, () => true));
    this.lit = svg("g", { "pointer-events": "none" });
    this.element = svg("g", {}, this.shapes, this.lit);
  }

  nearest({ clientX, clientY }, spots) {
    const { left, top } = this.element.ownerSVGElement.getBoundingClientRect();
    const distances = spots.map(([x, y]) => Math.hypot(left + x - clientX, top + y - clientY));
    return distances.indexOf(Math.min(...distances));
  }

  // The shapes of the wanted rows, each in the colour of the side that it goes to.
  paths(look, isWanted) {
    const layers = look.includes("soft") ? LAYERS : 1;
    const paths = new Map();
    this.outlines.forEach((outline, index) => {
      const row = this.rows?.[index];
      if (!isWanted(String(row))) return;
      const side = this.sideOf(row);
      const key = `${side} ${index % layers}`;
      if (!paths.has(key)) paths.set(key, { class: look, "data-side": side, d: "" });
      paths.get(key).d += outline;
    });
    return [...paths.values()].map((path) => svg("path", path));
  }

  colour(sideOf) {
    this.sideOf = sideOf;
    this.shapes.replaceChildren(...this.paths(this.look, () => true));
    this.lit.replaceChildren();
  }

  light(rowIsLit) {
    if (this.rows) this.lit.replaceChildren(...this.paths(classes(this.look, "lit"), rowIsLit));
  }
}
