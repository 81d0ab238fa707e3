// A chart: one or more plots, stacked on a shared x axis.

import { fittedText, ticksAcross } from "./axis-labels.js";
import { Cloud } from "./cloud.js";
import { classes, html, svg, textWidth } from "./dom.js";
import { Handle } from "./handle.js";
import { MARKS } from "./marks.js";

// The share of a chart's width that the names beside it may take.
const NAMES_SHARE = 0.46;

function scale([low, high], start, end) {
  return (value) => start + ((value - low) / (high - low)) * (end - start);
}

function drawPlot(plot, frame, top, bottom) {
  const { left, right, unit, width, measure } = frame;
  const y = scale(plot.y.domain, bottom, top);
  const grid = plot.y.ticks.flatMap(([value, label]) => [
    plot.y.grid && svg("path", { class: classes("grid", value === 0 && "zero"), d: `M${left},${y(value)}H${right}` }),
    fittedText({ class: "tick y", x: left - 7 * unit, y: y(value) }, label, NAMES_SHARE * width, measure),
  ]);
  const turn = `translate(${9 * unit},${(top + bottom) / 2}) rotate(${measure(plot.y.label) > 18 * unit ? -90 : 0})`;
  const title = fittedText({ class: "axis", transform: turn }, plot.y.label, bottom - top + 24 * unit, measure);
  const clouds = [];
  const cloud = (...parts) => clouds[clouds.push(new Cloud(...parts, frame.light)) - 1].element;
  const marks = plot.marks.flatMap((mark) => MARKS[mark.kind](mark, { ...frame, y, cloud }));
  return { y, top, bottom, clouds, drawing: svg("g", {}, grid, title, marks) };
}

function legend(panel) {
  const keys = panel.plots
    .flatMap((plot) => plot.marks.filter((mark) => mark.legend))
    .map((mark) => {
      const role = Array.isArray(mark.role) ? "ink" : mark.role;
      return html("span", {}, html("i", { class: classes("key", mark.kind, mark.shape, role) }), mark.legend);
    });
  return html("div", { class: "legend" }, keys, panel.caption && html("span", {}, panel.caption));
}

export class Chart {
  constructor(body, panel, stage) {
    const { unit, family, cursor, light } = stage;
    const canvas = html("div", { class: "canvas" });
    body.replaceChildren(canvas, legend(panel));
    const { clientWidth: width, clientHeight: height } = canvas;
    const measure = (text) => textWidth(text, `600 ${14 * unit}px ${family}`);

    const tickWidths = panel.plots.flatMap((plot) => plot.y.ticks.map(([, label]) => Math.min(measure(label), NAMES_SHARE * width)));
    const titled = panel.plots.some((plot) => plot.y.label);
    const left = Math.max(24 * unit, ...tickWidths) + (titled ? 28 : 10) * unit;
    const right = width - 8 * unit;
    const floor = height - (panel.x.label ? 38 : 22) * unit;
    const frame = { left, right, unit, width, measure, light, x: scale(panel.x.domain, left, right) };

    const gap = (panel.draggable ? 32 : 20) * unit;
    let top = 8 * unit;
    const room = floor - top - gap * (panel.plots.length - 1);
    const plots = panel.plots.map((plot) => {
      const drawn = drawPlot(plot, frame, top, top + room * plot.share);
      top = drawn.bottom + gap;
      return drawn;
    });

    const ticks = ticksAcross(panel.x.ticks, floor + 12 * unit, frame);
    const middle = Math.min((left + right) / 2, Math.max(width / 2, width - measure(panel.x.label) / 2));
    const title = fittedText({ class: "axis", x: middle, y: floor + 30 * unit }, panel.x.label, width, measure);
    const drawing = svg("svg", { width, height, role: "group", "aria-label": panel.title }, plots.map((plot) => plot.drawing), ticks, title);
    canvas.append(drawing);
    this.clouds = plots.flatMap((plot) => plot.clouds);
    if (panel.draggable) this.handle = new Handle(drawing, frame, plots, cursor, stage);
  }

  light(rowIsLit) {
    for (const cloud of this.clouds) cloud.light(rowIsLit);
  }

  update(stage) {
    if (stage !== this.stage) this.handle?.update(stage);
    this.stage = stage;
  }
}
