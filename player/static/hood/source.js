// A few lines of source, with the ones that matter marked.

import { classes, html } from "../dom.js";

export class Source {
  constructor(body, panel) {
    const lines = panel.lines.map(([code, comment], index) =>
      html(
        "div",
        { class: classes("source-line", panel.lit.includes(index) && "carries") },
        html("span", { class: "number", "aria-hidden": "true" }, String(panel.first_line + index)),
        html(panel.lit.includes(index) ? "strong" : "span", {}, code),
        html("i", {}, comment),
      ),
    );
    body.previousSibling.append(html("span", { class: "file" }, panel.file));
    body.append(html("div", { class: "source", tabindex: 0, role: "group", "aria-label": panel.file, translate: "no" }, html("code", {}, lines)));
  }

  update() {}
}
