// A table that draws only the lines in view, so a long one costs no more than a short one.

import { fitColumns } from "./column-widths.js";
import { clamp, classes, entry, html, links, patch } from "./dom.js";
import { moveFocus } from "./focus.js";
import { addTabStop } from "./keyboard.js";
import { fill } from "./templates.js";

export class Table {
  constructor(body, panel, stage) {
    const { unit } = stage;
    this.panel = panel;
    // Kept here, because asking the browser would make it lay the step out twice.
    this.scrolled = 0;
    this.count = panel.columns[0].cells.length;
    this.lines = html("div", { class: "lines", role: "none" });
    this.scroller = html("div", { class: "scroller", role: "rowgroup", "aria-label": panel.title, tabindex: 0, onscroll: () => this.onScroll() }, this.lines);
    this.footer = html("div", { class: "footer", role: "rowgroup" });
    const { clientWidth, clientHeight } = body;
    const { widths, wanted, head, cell } = fitColumns(panel, clientWidth, stage);
    this.fitted = cell;
    const heads = panel.columns.map(({ label, subscript }, at) =>
      html("span", { role: "columnheader", title: head(label, at) !== label && label }, head(label, at), subscript && html("sub", {}, subscript)),
    );
    const header = html("div", { class: "line head", role: "row" }, heads);
    const grid = html("div", { class: "grid-table", role: "table", "aria-label": panel.title }, header, this.scroller, this.footer);
    body.replaceChildren(grid);

    const lineCount = this.count + panel.footer.length + 1;
    const fitting = Math.floor(clientHeight / lineCount);
    this.lineHeight = fitting < 21 * unit ? Math.round(26 * unit) : Math.min(fitting, Math.round(34 * unit));
    this.inView = Math.ceil(clientHeight / this.lineHeight);
    this.fitsWhole = lineCount * this.lineHeight <= clientHeight;

    // Past this much shrinking, the table scrolls sideways instead.
    const shrink = clamp(clientWidth / wanted, 0.72, 1);
    grid.style.minWidth = `${Math.floor(wanted * shrink)}px`;
    grid.style.setProperty("--columns", widths.map((width) => `minmax(0,${width}fr)`).join(" "));
    grid.style.setProperty("--line", `${this.lineHeight}px`);
    grid.style.fontSize = `${16 * unit * shrink}px`;
    this.lines.style.height = `${this.count * this.lineHeight}px`;
  }

  update(stage) {
    if (stage !== this.stage) this.draw(stage);
    // Off the page, an element cannot scroll.
    if (this.mustScroll && this.scroller.isConnected) {
      this.scroller.scrollTop = this.scrolled;
      this.mustScroll = false;
    }
  }

  draw(stage) {
    this.stage = stage;
    const { panel } = this;
    const cells = (texts) => texts.map((text) => html("span", { role: "cell" }, fill(text, stage.values)));
    patch(this.footer, panel.footer.map((line) => html("div", { class: classes("line", line.role), role: "row" }, cells(line.cells))));
    const before = this.scrolled;
    this.reveal(this.lineOfInterest());
    this.drawLines();
    this.mustScroll ||= this.scrolled !== before;
  }

  onScroll() {
    this.scrolled = this.scroller.scrollTop;
    if (this.firstInView() !== this.first) this.drawLines();
  }

  // The line at the threshold, or the one that the step is about.
  lineOfInterest() {
    const { panel, stage } = this;
    if (stage.cursor && panel.row) return panel.row.findIndex((row) => stage.sideOf(row) === "right");
    if (panel.row && stage.spotlight.row !== null) return panel.row.indexOf(stage.spotlight.row);
    return Array.isArray(panel.role) ? panel.role.indexOf("chosen") : -1;
  }

  reveal(index) {
    if (index < 0 || this.fitsWhole) return;
    const lines = this.inView - this.panel.footer.length - 2;
    const first = this.scrolled / this.lineHeight;
    if (this.stage.cursor || index < first || index >= first + lines) {
      this.scrolled = clamp(index - Math.floor(lines / 2), 0, this.count - lines) * this.lineHeight;
    }
  }

  firstInView() {
    return clamp(Math.floor(this.scrolled / this.lineHeight) - 1, 0, this.count);
  }

  drawLines() {
    const before = this.first;
    this.first = this.firstInView();
    const { panel, stage, first } = this;
    const lines = [];
    for (let index = first; index < Math.min(this.count, first + this.inView + 2); index++) {
      const row = panel.row?.[index];
      const cells = panel.columns.map(({ cells: texts, role, edited }, at) => {
        const shown = this.fitted(texts[index], at);
        const text = edited.includes(index) ? html("mark", {}, shown) : shown;
        return html("span", { role: "cell", class: shown === stage.labels.missing ? "missing" : role, title: shown !== texts[index] && texts[index] }, text);
      });
      const look = classes("line", entry(panel.role, index), row === stage.spotlight.row && "chosen");
      lines.push(html("div", { class: look, role: "row", "data-side": stage.sideOf(row), ...links(panel, index) }, cells));
    }
    // Scrolling redraws the lines, and must not take the keyboard's place away.
    const focused = [...this.lines.children].indexOf(document.activeElement);
    this.lines.style.paddingTop = `${first * this.lineHeight}px`;
    patch(this.lines, lines);
    addTabStop(this.lines);
    const heir = focused >= 0 && this.lines.children[focused + before - first];
    if (heir) moveFocus(heir);
  }
}
