// The settings in view, as fields with − and +. Python checks and applies what is typed.

import { button, html } from "./dom.js";
import { shortcuts } from "./shortcut.js";

class Headline {
  constructor(parent, { fields }) {
    this.typed = null;
    this.boxes = fields.map(({ name }) => {
      const input = html("input", { id: `headline-${name}`, type: "number", step: "any" });
      input.addEventListener("change", () => this.commit(name, input));
      input.addEventListener("input", () => input.setAttribute("data-typing", ""));
      input.addEventListener("keydown", (event) => {
        const direction = { ArrowUp: 1, ArrowDown: -1 }[event.key];
        if (!direction) return;
        event.preventDefault();
        this.nudge(name, input, direction);
      });
      const nudger = (sign, direction) => {
        const onpointerdown = () => shortcuts.host?.foresee({ ...this.typed, [name]: this.nudged(name, input, direction) });
        return button(sign, { tabindex: -1, onpointerdown, onclick: () => this.nudge(name, input, direction) });
      };
      return html("div", { class: `st-key-${name}` }, html("label", { for: input.id }), input, nudger("−", -1), nudger("+", 1));
    });
    parent.append(html("div", { class: "headline" }, this.boxes));
  }

  // Shows what Streamlit sent last, unless the learner has changed something since.
  follow() {
    const { host } = shortcuts;
    if (!this.fields || !(this.typed || (host?.player.root.isConnected && host.isAhead))) this.show(this.sent.fields);
  }

  show(fields) {
    const { labels } = this.sent;
    this.fields = fields;
    fields.forEach(({ label, help, value, disabled }, at) => {
      const [caption, input, less, more] = this.boxes[at].children;
      Object.assign(caption, { textContent: label, title: help });
      Object.assign(input, { disabled, ariaDescription: help });
      Object.assign(less, { disabled, ariaLabel: labels.decrement });
      Object.assign(more, { disabled, ariaLabel: labels.increment });
      if (!(input.hasAttribute("data-typing") && input.matches(":focus"))) input.value = value;
    });
  }

  nudged(name, input, direction) {
    const { step, min, max } = this.fields.find((field) => field.name === name);
    // Stepping by 0.1 leaves dust such as 0.30000000000000004.
    const stepped = Number((Number(input.value) + direction * step).toPrecision(12));
    return Math.min(max ?? Infinity, Math.max(min, stepped));
  }

  nudge(name, input, direction) {
    input.value = this.nudged(name, input, direction);
    this.commit(name, input);
  }

  commit(name, input) {
    input.removeAttribute("data-typing");
    this.typed = { ...this.typed, [name]: input.value };
    this.send();
  }

  async send(earlier) {
    const typed = { ...earlier, ...this.typed };
    this.typed = typed;
    // The fields are on the page a moment before the player is.
    while (!(shortcuts.host?.player.step && shortcuts.host.player.root.isConnected)) {
      if (!this.boxes[0].isConnected) return;
      await new Promise(requestAnimationFrame);
    }
    const fields = await shortcuts.host.change(typed, () => this.typed === typed);
    if (this.typed !== typed) return;
    this.typed = null;
    this.show(fields ?? this.fields);
  }
}

const headlines = new WeakMap();

export function mount({ parentElement, data }) {
  const sent = JSON.parse(new TextDecoder().decode(data));
  if (!headlines.has(parentElement)) headlines.set(parentElement, new Headline(parentElement, sent));
  shortcuts.headline = Object.assign(headlines.get(parentElement), { sent });
  shortcuts.headline.follow();
}
