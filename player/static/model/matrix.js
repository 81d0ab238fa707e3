// Shaded tiles in rows and columns: a confusion matrix, or the results of a sweep.

import { button, classes, html } from "../dom.js";

function drawTile({ text, note, shade, role, request, spoken }) {
  const content = [html("b", {}, text), note && html("small", {}, note)];
  const look = { class: classes("tile", role), style: `--shade:${shade}`, title: spoken };
  return html("td", {}, request ? button(content, { ...look, "aria-label": spoken, "data-act": request }) : html("div", look, content));
}

export class Matrix {
  constructor(body, panel) {
    const { row_label, row_names, column_label, column_names, tiles } = panel;
    const above = html("tr", {}, html("td"), html("th", { colspan: column_names.length, class: "name" }, column_label));
    const heads = html("tr", {}, html("th", { class: "name" }, row_label), column_names.map((name) => html("th", { scope: "col", title: name }, name)));
    const lines = tiles.map((line, at) => html("tr", {}, html("th", { scope: "row", title: row_names[at] }, row_names[at]), line.map(drawTile)));
    const style = `--rows:${tiles.length};--across:${column_names.length}`;
    const table = html("table", { "aria-label": panel.title, style }, html("thead", {}, above, heads), html("tbody", {}, lines));
    body.replaceChildren(html("div", { class: "matrix" }, table), html("div", { class: "legend" }, panel.caption));
  }

  update() {}
}
