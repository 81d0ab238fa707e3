// The single trees around the step, as many as fit. Those still to come are faint.

import { button, clamp, classes, html, svg } from "../dom.js";
import { fill } from "../templates.js";
import { unpack } from "../unpack.js";
import { curvePath, paintRegions, palette } from "./cells.js";

const DEEPEST_SHADE = 0.8;
const PLUS_WIDTH = 13;
const CAPTION_HEIGHT = 19;
const TREES_AHEAD = 1;

export class Filmstrip {
  constructor(body, panel, { unit, chapter }) {
    Object.assign(this, { panel, chapter, drawn: new Map() });
    this.openers = body.parentElement.querySelector(".tabs");
    this.strip = body.appendChild(html("div", { class: "film" }));
    this.colours = panel.edges.length > 1 && palette(body, DEEPEST_SHADE);
    const { clientWidth, clientHeight } = this.strip;
    const pictureCount = panel.stills[0].pictures.length;
    this.height = Math.max(1, Math.floor(clientHeight - CAPTION_HEIGHT * unit));
    this.width = Math.ceil(this.height * (pictureCount > 1 ? 0.7 : this.colours ? 1 : 1.2));
    this.count = Math.max(1, Math.floor((clientWidth + PLUS_WIDTH * unit) / (pictureCount * (this.width + 1) + (PLUS_WIDTH + 2) * unit)));
  }

  picture(packed) {
    const { width, height, colours, panel } = this;
    const cells = unpack(packed);
    if (colours) {
      const canvas = html("canvas", { width, height });
      paintRegions(canvas, cells, panel.edges, colours);
      return canvas;
    }
    const zero = svg("path", { class: "grid zero", d: `M0,${height / 2}H${width}` });
    const curve = svg("path", { class: "fit", d: curvePath(cells, panel.edges, panel.strips, width, height) });
    return svg("svg", { width, height, viewBox: `0 -4 ${width} ${height + 8}`, preserveAspectRatio: "none" }, zero, curve);
  }

  // Stills are drawn when they first come into view. Still 0 is the tree that step 1 adds.
  still(index) {
    if (!this.drawn.has(index)) {
      const { pictures, number, caption, name } = this.panel.stills[index];
      const content = [
        html("span", { class: "pictures" }, pictures.map((packed) => this.picture(packed))),
        html("span", { class: "caption" }, html("b", {}, number), html("span", {}, caption)),
      ];
      this.drawn.set(index, button(content, { "aria-label": name, "data-place": this.chapter.steps[index + 1].place }));
    }
    return this.drawn.get(index);
  }

  update({ stepIndex, values }) {
    const { stills, openers } = this.panel;
    const count = Math.min(this.count, stills.length);
    const newest = Math.min(stepIndex, stills.length) - 1;
    const first = clamp(newest + Math.min(TREES_AHEAD, count - 1) + 1 - count, 0, stills.length - count);
    const shown = Array.from({ length: count }, (_, offset) => {
      const still = this.still(first + offset);
      still.className = classes("still", first + offset === newest && "newest", first + offset > newest && "to-come");
      return still;
    });
    this.strip.replaceChildren(...shown);
    const links = openers.map(({ label, request }) => button(fill(label, values), { class: "link", "data-act": fill(request, values), disabled: newest < 0 }));
    this.openers.replaceChildren(...links);
  }
}
