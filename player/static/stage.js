// Draws one scene: its sentence, formula and panels, at the cursor's current candidate.

import { button, clamp, html, patch, textWidth } from "./dom.js";
import { addTabStop } from "./keyboard.js";
import { drawPanel, makeSlots, slot } from "./panel.js";
import { named, saveButton } from "./saving/button.js";
import { fill, sentence, typeset } from "./templates.js";

const BUILT_AHEAD = ["chart", "table", "tree"];
const SMALLEST_FORMULA = 0.62;
const MILLISECONDS_TO_SPEECH = 400;

// Rows come ranked by value, and each candidate says how many of them go left.
function sideOf(cursor, candidate, row) {
  if (!cursor) return undefined;
  cursor.rankOfRow ??= new Map(cursor.rows.map((number, at) => [number, cursor.ranks[at]]));
  const rank = cursor.rankOfRow.get(Number(row));
  if (rank === undefined) return undefined;
  if (rank < 0) return cursor.missing_side;
  return rank < cursor.left_counts[candidate] ? "left" : "right";
}

export class Stage {
  // `player` is asked to go(place), focus(query) and act(request) when a panel wants that.
  constructor(player) {
    this.player = player;
    this.sentence = html("p", { class: "sentence", "aria-live": "polite", "aria-atomic": "true" });
    this.formula = html("div", { class: "formula" });
    this.gloss = html("p", { class: "gloss" });
    this.notes = html("div", { class: "notes" });
    this.actions = html("div", { class: "actions" });
    this.saveFormula = saveButton((menu, opener) => menu.saveFormula(this, opener));
    this.story = html("div", { class: "working" }, this.formula, this.saveFormula, html("aside", {}, this.gloss, this.notes));
    this.panels = html("div", { class: "panels" });
    this.dialog = html("dialog", { onclick: ({ target }) => target === this.dialog && this.dialog.close() });
    this.onScreen = [];
  }

  show(step) {
    const { scene, chapter, index } = step;
    const { cursor } = scene;
    const ready = this.ready?.step === step ? this.ready : { panels: [] };
    Object.assign(this, { scene, chapter, stepIndex: index, cursorIndex: cursor?.start, ready: null });
    this.type ??= this.measureType();

    const view = ready.view ?? this.view();
    this.gloss.replaceChildren(...sentence(scene.gloss, view.values));
    this.notes.replaceChildren(
      ...scene.notes.map(({ question, answer, focus, leads, place, request }) => {
        const onclick = answer ? () => this.explain(question, answer, leads) : null;
        return button(question, { class: "link", "data-focus": focus, "data-place": place, "data-act": request, onclick });
      }),
    );
    this.actions.replaceChildren(
      ...scene.actions.map((action) => button(action.label, { class: action.is_main && "main", onclick: () => this.perform(action) })),
    );
    this.tell(view, ready.formula);
    if (this.saveFormula.title !== chapter.labels.save_formula) named(this.saveFormula, chapter.labels.save_formula);
    this.saveFormula.hidden = !scene.formula;
    const slots = makeSlots(this.panels, scene.panels.length);
    // A panel that did not change stays as it is, scroll position included.
    const kept = scene.panels.map((panel, at) => this.onScreen[at]?.panel === panel && this.onScreen[at]);
    scene.panels.forEach((_, at) => {
      if (!kept[at]) slots[at].replaceWith(ready.panels[at]?.element ?? slot());
    });
    this.onScreen = scene.panels.map((panel, at) => kept[at] || ready.panels[at] || drawPanel(slots[at], panel, view));
    this.updatePanels(view);
    this.fitFormula();
    // A page may arrange this step's panels otherwise than when they were drawn.
    if (this.onScreen.some(({ element, width }) => Math.abs(element.offsetWidth - width) > 1)) {
      this.onScreen = this.onScreen.map(({ element, panel }) => drawPanel(element, panel, view));
      this.updatePanels(view);
    }
    this.player.presenter.show(this);
    if (scene.dialog) this.enlarge(scene.dialog);
  }

  // A new run often shows some panels just as they are. A handle belongs to its own run's cursor.
  keepUnchanged({ panels }) {
    this.onScreen.forEach(({ panel }, at) => {
      if (!panel.draggable && panel.title === panels[at]?.title && JSON.stringify(panel) === JSON.stringify(panels[at])) panels[at] = panel;
    });
  }

  // A panel that was built ahead has seen this very view, and has little left to do.
  updatePanels(view) {
    for (const { drawn, element } of this.onScreen) {
      drawn.update(view);
      addTabStop(element);
    }
  }

  measureType() {
    const { fontSize, fontFamily } = getComputedStyle(this.panels);
    return { unit: Number.parseFloat(fontSize) / 16, family: fontFamily };
  }

  // Builds the step that is likely to come next while the learner reads, and keeps it off the page.
  prepare(step) {
    if (!step || this.ready?.step === step || !this.panels.isConnected) return;
    const { scene, chapter, index } = step;
    const view = this.view({ scene, chapter, stepIndex: index, cursorIndex: scene.cursor?.start });
    const { width, height } = this.panels.getBoundingClientRect();
    const twin = html("div", { class: "panels", style: `position:fixed;width:${width}px;height:${height}px` });
    const slots = makeSlots(twin, scene.panels.length);
    this.panels.after(twin);
    const isNew = (panel, at) => BUILT_AHEAD.includes(panel.kind) && this.onScreen[at]?.panel !== panel;
    const panels = scene.panels.map((panel, at) => (isNew(panel, at) ? drawPanel(slots[at], panel, view) : null));
    twin.remove();
    scene.panels.forEach((panel, at) => {
      if (panels[at]) panels[at].drawn.update(view);
      else if (this.onScreen[at]?.panel === panel) this.onScreen[at].drawn.prepare?.(view);
    });
    this.ready = { step, view, panels, formula: typeset(scene.formula, view.values, chapter.preamble) };
  }

  perform({ focus, request, place }) {
    const { values } = this.view();
    const filled = (query) => query.replace(/\{\w+\}/g, (slot) => encodeURIComponent(fill(slot, values)));
    if (focus) this.player.focus(filled(focus));
    else if (request) this.player.act(filled(request), place || undefined);
    else this.player.jump(place);
  }

  redraw() {
    // Off the page, nothing has a size.
    if (!this.scene || !this.panels.isConnected) return;
    const { scene, chapter, stepIndex, cursorIndex } = this;
    Object.assign(this, { onScreen: [], type: null, ready: null });
    this.show({ scene: { ...scene, dialog: null }, chapter, index: stepIndex });
    this.moveCursor(cursorIndex);
  }

  // Everything that a panel needs to know about this moment.
  view({ scene, chapter, stepIndex, cursorIndex } = this) {
    const { cursor } = scene;
    const values = { ...scene.values };
    for (const [name, column] of Object.entries(cursor?.columns ?? {})) values[name] = column[cursorIndex];
    return {
      ...this.type,
      values,
      cursor,
      cursorIndex,
      stepIndex,
      spotlight: scene.spotlight,
      labels: chapter.labels,
      chapter,
      player: this.player,
      sideOf: (row) => sideOf(cursor, cursorIndex, row),
      moveCursor: (index) => this.moveCursor(index),
      light: (pointedAt) => this.light(pointedAt),
      enlarge: (panel) => this.enlarge(panel),
    };
  }

  tell({ values, cursor, cursorIndex }, formula = typeset(this.scene.formula, values, this.chapter.preamble)) {
    const template = cursor ? cursor.sentences[cursor.says[cursorIndex]] : this.scene.sentence;
    this.sentence.replaceChildren(...sentence(template, values));
    // Its length in ems, from which the style sheet works out a size that fits.
    this.sentence.style.setProperty("--length", textWidth(this.sentence.textContent, `600 100px ${this.type.family}`) / 100);
    this.formula.style.fontSize = "";
    // The unseen copy for screen readers takes as long to lay out as the formula, so it waits.
    formula.querySelector(".katex-mathml")?.setAttribute("hidden", "");
    clearTimeout(this.speech);
    this.speech = setTimeout(() => this.formula.querySelector("[hidden]")?.removeAttribute("hidden"), MILLISECONDS_TO_SPEECH);
    patch(this.formula, [formula]);
  }

  fitFormula() {
    const { formula } = this;
    // Letters are rounded to whole pixels, so one shrinking may not be quite enough.
    for (let size = 1; size > SMALLEST_FORMULA && formula.scrollWidth > formula.clientWidth + 2; ) {
      size = Math.max(SMALLEST_FORMULA, (size * 0.98 * formula.clientWidth) / formula.scrollWidth);
      formula.style.fontSize = `${size}em`;
    }
  }

  moveCursor(index) {
    const { cursor } = this.scene;
    if (!cursor || this.cursorIndex === clamp(index, 0, cursor.x.length - 1)) return;
    this.cursorIndex = clamp(index, 0, cursor.x.length - 1);
    const view = this.view();
    this.tell(view);
    this.updatePanels(view);
    this.fitFormula();
  }

  open(look, content, name) {
    const close = button(this.chapter.labels.close, { class: "close", onclick: () => this.dialog.close() });
    Object.assign(this.dialog, { className: look, ariaLabel: name });
    this.dialog.replaceChildren(content, close);
    if (!this.dialog.open) this.dialog.showModal();
  }

  explain(question, answer, leads = []) {
    const paragraphs = answer.split("\n\n").map((text) => html("p", {}, sentence(text, this.view().values)));
    const ways = leads.map(([label, request]) => html("p", {}, button(label, { class: "link", "data-act": request })));
    this.open("answer", html("section", {}, html("h2", {}, question), paragraphs, ways), question);
  }

  enlarge(panel) {
    const section = html("section", { class: "panel" });
    this.open(`enlarged ${panel.kind}`, section, panel.title);
    const view = { ...this.view(), roomy: true };
    drawPanel(section, panel, view).drawn.update(view);
    section.querySelector(".node.chosen, .node[data-node='']")?.scrollIntoView({ inline: "center", block: "nearest" });
  }

  // Lights a row, or all the rows of a node, in every panel.
  light({ row, node }) {
    const ends = this.scene.row_paths ?? this.chapter.rowPaths;
    for (const element of this.panels.querySelectorAll(".lit:is([data-row], [data-node])")) element.classList.remove("lit");
    this.panels.classList.toggle("pointing", node !== undefined && row === undefined);
    const rowIsLit = (other) => (node === undefined || row !== undefined ? other === row : ends[other]?.startsWith(node));
    for (const { drawn } of this.onScreen) drawn.light?.(rowIsLit);
    if (row === undefined && node === undefined) return;
    const nodeIsLit = (other) => (row === undefined ? other === node : ends[row]?.startsWith(other));
    for (const element of this.panels.querySelectorAll("[data-row], [data-node]")) {
      const { dataset } = element;
      if (dataset.row === undefined ? nodeIsLit(dataset.node) : rowIsLit(dataset.row)) element.classList.add("lit");
    }
  }
}
