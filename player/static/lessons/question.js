// A prediction or an exercise. Python sends a verdict for every answer; this only looks it up.

import { button, html } from "../dom.js";
import { sentence } from "../templates.js";
import { fitFormulas, maths } from "./derivation.js";
import { attempts, isSameTable, isSaved, record } from "./progress.js";

const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
// What was typed outlasts a redraw, as when a phone's keyboard opens.
const drafts = new WeakMap();

// Takes a decimal or a fraction, as typed on an English, European or Chinese keyboard.
function readNumber(typed) {
  const plain = typed.normalize("NFKC").replace(/[\s%]/g, "").replace(/[−–—]/g, "-").replace(/,(?=\d{3}\.)/g, "").replace(/[,。]/g, ".");
  const parts = plain.split("/");
  if (parts.length > 2 || !parts.every((part) => DECIMAL.test(part))) return Number.NaN;
  return parts[0] / (parts[1] ?? 1);
}

export class Question {
  constructor(body, panel, view) {
    Object.assign(this, { panel, view });
    const { labels, mode, is_graded, focus } = panel;
    this.outcome = html("div", { class: "outcome", role: "status" });
    this.choices = mode === "choice" ? panel.choices.map((label, at) => this.choiceButton(label, at)) : [];
    const entry = { number: () => this.numberForm(), cursor: () => this.cursorButton(), choice: () => html("div", { class: "choices" }, this.choices) };
    this.reveal = (is_graded || mode === "recall") && button(labels.show, { class: is_graded ? "link" : "main", onclick: () => this.giveUp() });
    const another = focus.length > 0 && button(labels.another, { "data-focus": focus[0] });
    this.scroller = html("div", { class: "answering" }, entry[mode]?.(), mode === "recall" && this.reveal, this.outcome);
    body.replaceChildren(this.scroller, is_graded ? html("footer", {}, this.reveal, another) : "");

    // On a projector, the class must not see what the teacher answered last night.
    const earlier = attempts().findLast((attempt) => isSameTable(attempt, panel) && attempt.notation === panel.notation);
    if (earlier && !view.player.root.matches(".presenting")) this.restore(earlier);
  }

  update(view) {
    this.view = view;
  }

  choiceButton(label, index) {
    return button(html("span", {}, sentence(label, this.view.values)), { onclick: () => this.submit(index, this.choices[index].textContent) });
  }

  cursorButton() {
    const place = () => this.submit(this.view.cursorIndex, this.panel.choices[this.view.cursorIndex]);
    return button(this.panel.labels.place, { class: "main", onclick: place });
  }

  numberForm() {
    const { panel } = this;
    const { labels } = panel;
    // Not inputmode=decimal: on an iPhone that keyboard has no minus sign.
    this.input = html("input", { autocomplete: "off", maxlength: 40, value: drafts.get(panel), oninput: () => drafts.set(panel, this.input.value) });
    const onsubmit = (event) => {
      event.preventDefault();
      const number = readNumber(this.input.value);
      if (Number.isFinite(number)) this.submit(number, this.input.value.trim());
      else this.say("unreadable", labels.unreadable);
    };
    const field = html("label", {}, html("span", {}, labels.answer), this.input);
    return html("form", { onsubmit }, field, html("button", { class: "main" }, labels.check), html("small", {}, labels.rounding));
  }

  verdictOn(number) {
    const { verdicts, labels, is_graded } = this.panel;
    return verdicts.find(({ low, high }) => low <= number && number <= high) ?? { name: "wrong", message: is_graded ? labels.wrong : labels.surprise };
  }

  submit(number, answer) {
    const verdict = this.verdictOn(number);
    this.note({ number, answer, verdict: verdict.name, message: verdict.message });
    this.judge(number);
    // The arrow keys step on again, once there is nothing more to type.
    if (verdict.name === "right") this.view.player.root.focus({ preventScroll: true });
  }

  giveUp() {
    if (this.panel.is_graded) this.note({ answer: "", verdict: "shown", message: this.panel.labels.shown });
    this.say("shown", "", true);
    this.view.player.root.focus({ preventScroll: true });
  }

  note(attempt) {
    const { key, variant, notation, lesson, is_graded } = this.panel;
    const { sentence: asked, gloss } = this.view.player.stage;
    const question = `${asked.textContent} ${gloss.textContent}`.trim();
    record({ key, variant, notation, lesson, is_graded, question, ...attempt, time: Date.now() });
  }

  restore({ number, answer, verdict }) {
    if (this.input && !drafts.has(this.panel)) this.input.value = answer;
    if (verdict === "shown") this.say("shown", "", true);
    else this.judge(number);
  }

  judge(number) {
    const { name, message } = this.verdictOn(number);
    const isOver = name === "right" || !this.panel.is_graded;
    for (const [at, choice] of this.choices.entries()) choice.setAttribute("aria-pressed", at === number);
    this.say(name, message, isOver);
  }

  say(verdict, message, withSolution = false) {
    const { panel, view, outcome } = this;
    const solution = withSolution ? [html("p", {}, sentence(panel.solution, view.values)), ...panel.working.map((line) => maths(line, view))] : [];
    outcome.dataset.verdict = verdict;
    outcome.replaceChildren(message && html("p", { class: "verdict" }, message), ...solution, isSaved() ? "" : html("small", {}, panel.labels.unsaved));
    for (const [at, choice] of this.choices.entries()) choice.classList.toggle("correct", withSolution && this.verdictOn(at).name === "right");
    if (this.reveal) this.reveal.hidden = withSolution;
    fitFormulas(outcome);
    this.scroller.scrollTop = Math.min(this.scroller.scrollHeight, outcome.offsetTop - this.scroller.offsetTop);
  }
}
