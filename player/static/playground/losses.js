// The whole run's loss curves, with a marker at the step. Pressing or dragging moves it.

import { classes, html, svg } from "../dom.js";
import { onDrag } from "../drag.js";
import { fill } from "../templates.js";
import { Overlay } from "./overlay.js";

export class LossCurves {
  constructor(body, panel, view) {
    this.panel = panel;
    this.numbers = panel.readings.map(() => html("b", {}, "\u00a0"));
    const readings = panel.readings.map(({ label, role, is_held_out }, at) =>
      html("span", { class: classes("reading", role) }, html("i", { class: classes("key line", is_held_out && "dashed") }), label, this.numbers[at]),
    );
    const chart = html("div", { class: "body" });
    body.append(html("div", { class: "readings" }, readings), chart);
    this.overlay = new Overlay(chart, panel.chart, view);
    this.future = svg("rect", { class: "future", y: -2, height: this.overlay.height + 2 });
    this.now = svg("path", { class: "segment thin ink" });
    this.dots = panel.readings.map(({ role, is_held_out }) => svg("circle", { class: classes("point", role, is_held_out && "hollow"), r: 4.5 * view.unit }));
    this.overlay.layer.append(this.future, this.now, ...this.dots);
    onDrag(this.overlay.drawing, (event) => view.player.scrubTo(this.nearestStep(event)));
  }

  nearestStep(event) {
    const { across } = this.overlay.placeOf(event);
    const distances = this.panel.places.map((place) => Math.abs(place - across));
    return distances.indexOf(Math.min(...distances));
  }

  update({ stepIndex, values }) {
    const { overlay } = this;
    const { places, readings } = this.panel;
    const x = overlay.x(places[stepIndex]);
    this.now.setAttribute("d", `M${x},0V${overlay.height}`);
    this.future.setAttribute("x", x);
    this.future.setAttribute("width", Math.max(0, overlay.width - x));
    readings.forEach(({ value, heights }, at) => {
      // A run that stopped early has a shorter curve.
      const reached = Math.min(stepIndex, heights.length - 1);
      this.numbers[at].textContent = fill(value, values);
      this.dots[at].setAttribute("cx", overlay.x(places[reached]));
      this.dots[at].setAttribute("cy", overlay.y(heights[reached]));
    });
  }
}
