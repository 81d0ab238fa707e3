// A chart with a layer for drawing over its plot. Places on it are shares from 0 to 1, upwards.

import { Chart } from "../chart.js";
import { clamp, svg } from "../dom.js";

export class Overlay {
  constructor(body, chart, view) {
    new Chart(body, chart, view).update(view);
    this.frame = body.querySelector(".frame");
    const [left, top, width, height] = ["x", "y", "width", "height"].map((name) => Number(this.frame.getAttribute(name)));
    Object.assign(this, { left, top, width, height, drawing: this.frame.ownerSVGElement });
    this.layer = svg("g", { transform: `translate(${left},${top})` });
    this.drawing.append(this.layer);
  }

  x(across) {
    return across * this.width;
  }

  y(up) {
    return (1 - up) * this.height;
  }

  placeOf({ clientX, clientY }) {
    const { left, bottom, width, height } = this.frame.getBoundingClientRect();
    return { across: clamp((clientX - left) / width, 0, 1), up: clamp((bottom - clientY) / height, 0, 1) };
  }
}
