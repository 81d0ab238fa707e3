// The threshold that the learner drags. It snaps to the candidates that the scene lists.

import { clamp, svg } from "./dom.js";
import { onDrag } from "./drag.js";
import { shortened } from "./shorten.js";
import { fill } from "./templates.js";

export class Handle {
  constructor(drawing, frame, plots, cursor, stage) {
    const [rows, curve] = [plots[0], plots.at(-1)];
    Object.assign(this, { frame, cursor, curve, clouds: rows.clouds });
    const band = (side) => svg("rect", { class: `box band ${side}`, y: rows.top, height: rows.bottom - rows.top });
    this.bands = [band("left"), band("right")];
    drawing.prepend(...this.bands);
    this.points = [...rows.drawing.querySelectorAll("[data-row]")];

    const sums = (side, x) => svg("text", { class: `label ${side} beside-${side === "left" ? "right" : "left"}`, x, y: rows.top + 10 * frame.unit });
    this.sums = [sums("left", frame.left + 6 * frame.unit), sums("right", frame.x(cursor.end) - 6 * frame.unit)];
    this.pill = svg("rect", { y: -12 * frame.unit, height: 24 * frame.unit, rx: 12 * frame.unit });
    this.label = svg("text");
    this.grip = svg("g", { class: "grip" }, this.pill, this.label);
    this.gripHeight = (rows.bottom + curve.top) / 2;
    this.ring = svg("circle", { class: "ring", r: 6 * frame.unit });
    this.element = svg(
      "g",
      {
        class: "handle",
        role: "slider",
        tabindex: 0,
        "aria-label": stage.labels.threshold,
        "aria-valuemin": 0,
        "aria-valuemax": cursor.x.length - 1,
      },
      svg("path", { d: `M0,${rows.top}V${curve.bottom}` }),
      cursor.y.length > 0 && this.ring,
      this.grip,
    );
    drawing.append(this.element, ...this.sums);
    drawing.classList.add("draggable");

    onDrag(drawing, (event) => {
      this.element.focus({ preventScroll: true });
      const pointer = event.clientX - drawing.getBoundingClientRect().left;
      const distances = cursor.x.map((value) => Math.abs(frame.x(value) - pointer));
      stage.moveCursor(distances.indexOf(Math.min(...distances)));
    });
  }

  update({ cursorIndex: index, values, sideOf }) {
    const { frame, cursor } = this;
    const x = frame.x(cursor.x[index]);
    const edges = [frame.left, x, frame.x(cursor.end)];
    this.bands.forEach((band, side) => {
      band.setAttribute("x", edges[side]);
      band.setAttribute("width", Math.max(0, edges[side + 1] - edges[side]));
    });
    this.sums.forEach((label, side) => {
      label.textContent = fill(cursor.side_labels[side], values);
    });
    this.element.setAttribute("transform", `translate(${x},0)`);
    this.element.setAttribute("aria-valuenow", index);
    this.element.setAttribute("aria-valuetext", values.question);
    if (cursor.y.length) this.ring.setAttribute("cy", this.curve.y(cursor.y[index]));

    this.label.textContent = shortened(cursor.x.length > 1 ? `‹ ${values.threshold} ›` : values.threshold, 0.8 * frame.width, frame.measure);
    const half = frame.measure(this.label.textContent) / 2 + 11 * frame.unit;
    this.pill.setAttribute("x", -half);
    this.pill.setAttribute("width", 2 * half);
    this.grip.setAttribute("transform", `translate(${clamp(x, half, frame.width - half) - x},${this.gripHeight})`);

    for (const cloud of this.clouds) cloud.colour(sideOf);
    for (const point of this.points) {
      const side = sideOf(point.dataset.row);
      if (side && point.dataset.side !== side) point.dataset.side = side;
    }
  }
}
