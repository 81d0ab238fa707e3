// Shaded tiles in rows and columns: a confusion matrix, or the results of a sweep.

import { button, clamp, classes, html, textWidth } from "../dom.js";
import { shortened } from "../shorten.js";

const LEAST_HEAD_WIDTH = 74;

function drawTile({ text, note, shade, role, request, spoken }) {
  const content = [html("b", {}, text), note && html("small", {}, note)];
  const look = { class: classes("tile", role), style: `--shade:${shade}`, title: spoken };
  return html("td", {}, request ? button(content, { ...look, "aria-label": spoken, "data-act": request }) : html("div", look, content));
}

export class Matrix {
  constructor(body, panel, { unit, family }) {
    const { row_label, row_names, column_label, column_names, tiles } = panel;
    const measure = (text) => textWidth(text, `600 ${14.4 * unit}px ${family}`);
    const headWidth = clamp(Math.max(...row_names.map(measure)) + 4, LEAST_HEAD_WIDTH * unit, 0.28 * body.clientWidth);
    const columnWidth = (body.clientWidth - headWidth) / column_names.length - 5 * unit;
    const head = (name, scope, room) => html("th", { scope, title: name, "aria-label": name }, shortened(name, room, measure));
    const above = html("tr", {}, html("td", { style: `width:${headWidth}px` }), html("th", { colspan: column_names.length, class: "name" }, column_label));
    const heads = html("tr", {}, html("th", { class: "name" }, row_label), column_names.map((name) => head(name, "col", columnWidth)));
    const lines = tiles.map((line, at) => html("tr", {}, head(row_names[at], "row", headWidth), line.map(drawTile)));
    const letters = column_names.length * Math.max(2, ...tiles.flat().map(({ text }) => text.length));
    const style = `--rows:${tiles.length};--letters:${letters}`;
    const table = html("table", { "aria-label": panel.title, style }, html("thead", {}, above, heads), html("tbody", {}, lines));
    body.replaceChildren(html("div", { class: "matrix" }, table), html("div", { class: "legend" }, panel.caption));
  }

  update() {}
}
