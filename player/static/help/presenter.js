// Presenter mode: the whole screen, large type, and each step's answers hidden until asked for.

import { button, html } from "../dom.js";

const NUMBER = /([+−]?\d+(?:[.,]\d+)*%?)/;
const unsigned = (number) => number.replace("+", "");

// Wraps every number in `parent` that is one of the answers.
function cover(parent, answers) {
  const walker = document.createTreeWalker(parent, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) texts.push(walker.currentNode);
  for (const text of texts) {
    const { parentElement } = text;
    const isAnswer = (part, at) => at % 2 && answers.has(unsigned(part));
    const parts = text.data.split(NUMBER);
    if (!parts.some(isAnswer) || parentElement.closest(".tick, .covered, h2, button")) continue;
    const tag = parentElement instanceof SVGElement ? "tspan" : "span";
    const covered = (part) => {
      const wrapper = document.createElementNS(parentElement.namespaceURI, tag);
      wrapper.classList.add("covered");
      wrapper.append(part);
      return wrapper;
    };
    text.replaceWith(...parts.map((part, at) => (isAnswer(part, at) ? covered(part) : part)));
  }
}

export class Presenter {
  constructor(player) {
    Object.assign(this, { player, hidesAnswers: true });
    const { root, signal } = player;
    this.buttons = {
      reveal: button("", { onclick: () => this.reveal() }),
      always_reveal: button("", { onclick: () => this.toggleHiding() }),
      leave: button("", { onclick: () => this.leave() }),
    };
    this.bar = html("div", { class: "presenter" }, Object.values(this.buttons));
    document.addEventListener("fullscreenchange", () => document.fullscreenElement || this.leave(), { signal });
    // The page behind cannot be seen, so Tab must not lead into it.
    document.addEventListener("focusin", ({ target }) => this.isOn && !root.contains(target) && root.focus({ preventScroll: true }), { signal });
    root.addEventListener("click", ({ target }) => {
      if (!this.isOn) return;
      if (target.closest(".covered, .asking .result")) this.reveal();
      else if (target.closest(".panels h2")) this.enlarge([...player.stage.panels.children].indexOf(target.closest(".panel")));
    });
  }

  get isOn() {
    return this.player.root.classList.contains("presenting");
  }

  get isAsking() {
    return this.player.root.classList.contains("asking");
  }

  enter() {
    const { root, stage } = this.player;
    root.classList.add("presenting");
    // Where full screen is refused, as in a frame, the player still fills the window.
    document.documentElement.requestFullscreen?.().catch(() => {});
    stage.redraw();
    root.focus({ preventScroll: true });
  }

  leave() {
    if (!this.isOn) return;
    this.player.root.classList.remove("presenting", "asking");
    if (document.fullscreenElement) document.exitFullscreen();
    this.player.stage.redraw();
    this.player.root.focus({ preventScroll: true });
  }

  // Called whenever the stage has been drawn.
  show({ scene, chapter, formula, sentence, gloss, panels }) {
    if (!this.isOn) return;
    for (const [name, control] of Object.entries(this.buttons)) control.textContent = chapter.labels[name];
    this.buttons.always_reveal.ariaPressed = String(!this.hidesAnswers);
    const newLine = panels.querySelectorAll("[aria-current] > .numbers .katex-html .result");
    const results = [...formula.querySelectorAll(".katex-html .result"), ...newLine].map(({ textContent }) => unsigned(textContent));
    const asks = this.hidesAnswers && results.length > 0 && this.revealed !== scene.values && !this.player.playing;
    this.player.root.classList.toggle("asking", asks);
    // A panel may have stayed from the step before, with that step's answers in it.
    for (const earlier of panels.querySelectorAll(".covered")) earlier.replaceWith(earlier.textContent);
    if (asks) for (const part of [sentence, gloss, panels]) cover(part, new Set(results));
  }

  reveal() {
    this.revealed = this.player.stage.scene.values;
    this.player.root.classList.remove("asking");
  }

  toggleHiding() {
    this.hidesAnswers = !this.hidesAnswers;
    this.show(this.player.stage);
  }

  enlarge(index) {
    const { stage } = this.player;
    if (stage.scene.panels[index]) stage.enlarge(stage.scene.panels[index]);
  }

  // The keys that it adds to the player's.
  get keys() {
    if (!this.isOn) return {};
    const forward = () => (this.isAsking ? this.reveal() : this.player.move(1));
    const panels = this.player.stage.scene.panels.map((_, index) => [index + 1, () => this.enlarge(index)]);
    return { PageDown: forward, ArrowRight: forward, a: () => this.toggleHiding(), Escape: () => this.leave(), ...Object.fromEntries(panels) };
  }
}
