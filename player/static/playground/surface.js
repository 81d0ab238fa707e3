// The points over the fitted curve or the shaded regions. A click adds a point.

import { classes, html, svg } from "../dom.js";
import { fill } from "../templates.js";
import { unpack } from "../unpack.js";
import { aimingCross } from "./aim.js";
import { borderPath, curvePath, paintRegions, palette } from "./cells.js";
import { classToAdd } from "./key.js";
import { classLook, markerPath } from "./markers.js";
import { Overlay } from "./overlay.js";

const DEEPEST_SHADE = 0.36;
const RADIUS = { smallest: 2, growth: 5.5, heldOut: 2.6, added: 10 };

export class Surface {
  constructor(body, panel, view) {
    this.panel = panel;
    this.overlay = new Overlay(body, panel.axes, view);
    const { overlay } = this;
    const { left, top, width, height } = overlay;
    if (panel.dots.classes) {
      const style = `left:${left}px;top:${top}px;width:${width}px;height:${height}px`;
      const [across, down] = [width, height].map((length) => Math.max(1, Math.round(length)));
      this.shading = html("canvas", { width: across, height: down, style });
      this.colours = palette(body, DEEPEST_SHADE);
      overlay.drawing.before(this.shading);
    }
    this.outline = svg("path", { class: this.shading ? "border" : "fit" });
    const dots = this.drawDots(view.unit);
    // A curve would be lost under its points; a border would hide them.
    overlay.layer.append(...this.stripLines(), ...(this.shading ? [this.outline, dots] : [dots, this.outline]));
    const { player } = view;
    const add = (place) => player.act(String(new URLSearchParams({ do: "add", ...place, class: classToAdd(player) })));
    overlay.drawing.addEventListener("click", (event) => event.target.closest(".frame, .dot") && add(overlay.placeOf(event)));
    overlay.layer.append(...aimingCross(overlay, view, add));
  }

  stripLines() {
    const { overlay } = this;
    const [across, up] = this.panel.strips;
    const paths = [across && `M${overlay.x(across)},0V${overlay.height}`, up && `M0,${overlay.y(up)}H${overlay.width}`];
    return paths.filter(Boolean).map((d) => svg("path", { class: "segment dashed missing", d }));
  }

  drawDots(unit) {
    const { dots } = this.panel;
    const drawn = dots.across.map((across, row) => {
      const [x, y, classNumber] = [this.overlay.x(across), this.overlay.y(dots.up[row]), dots.classes?.[row]];
      const look = classes("dot", classLook(classNumber), row >= dots.training_count && "held-out");
      const element = svg("path", { class: look, "data-row": row }, svg("title", {}, dots.descriptions[row]));
      const resize = (radius) => element.setAttribute("d", markerPath(classNumber, x, y, radius * unit));
      return { x, y, element, resize };
    });
    this.training = drawn.slice(0, dots.training_count);
    for (const { resize } of drawn.slice(dots.training_count)) resize(RADIUS.heldOut);
    const rings = this.training
      .slice(dots.training_count - dots.added_count)
      .map(({ x, y }) => svg("circle", { class: "added", cx: x, cy: y, r: RADIUS.added * unit }));
    return svg("g", {}, drawn.map(({ element }) => element), rings);
  }

  update({ values }) {
    const { strips } = this.panel;
    const edges = JSON.parse(fill(this.panel.edges, values));
    const { width, height } = this.overlay;
    const cells = unpack(fill(this.panel.cells, values));
    if (this.shading) paintRegions(this.shading, cells, edges, this.colours);
    this.outline.setAttribute("d", this.shading ? borderPath(cells, edges, width, height) : curvePath(cells, edges, strips, width, height));
    unpack(fill(this.panel.dot_sizes, values)).forEach((size, row) => {
      this.training[row].resize(RADIUS.smallest + (RADIUS.growth * size) / 255);
    });
  }
}
