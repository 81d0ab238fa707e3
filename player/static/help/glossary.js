// Help: the glossary behind every symbol of a formula, and the way to the tour.

import { button, html } from "../dom.js";
import { startTour } from "./tour.js";

// A part of a typeset formula as the glossary spells it: with its hat, or as a subscript first.
function spellings(element) {
  if (element.firstElementChild) return [];
  const symbol = element.textContent.trim();
  if (symbol === "y" && element.closest(".accent")) return ["ŷ"];
  return element.closest(".msupsub") ? [`_${symbol}`, symbol] : [symbol];
}

export class Glossary {
  constructor(player) {
    this.player = player;
    player.root.addEventListener("pointerover", async ({ target }) => {
      if (await this.entryFor(target)) target.classList.add("defined");
    });
    player.root.addEventListener("click", async ({ target }) => {
      const entry = await this.entryFor(target);
      if (entry) player.stage.open("answer", html("section", {}, html("dl", {}, this.definition(entry))), entry.name);
    });
  }

  async load() {
    const { lang } = this.player.root;
    if (this.language !== lang) this.arrival = this.player.host.help().catch(() => null);
    this.language = lang;
    this.content = await this.arrival;
    if (!this.content) this.language = null;
    return this.content;
  }

  async entryFor(target) {
    if (!target.closest(".katex-html") || target.closest("button, [data-focus], [data-place]")) return null;
    const entries = (await this.load())?.entries ?? [];
    return spellings(target).map((symbol) => entries.find(({ symbols }) => symbols.includes(symbol))).find(Boolean);
  }

  definition({ name, meaning, also, symbols }) {
    const letters = symbols.filter((symbol) => symbol.length === 1 && !/\p{Script=Han}/u.test(symbol)).join(" ");
    const otherNames = html("small", {}, this.content.words["labels.also"], also);
    return html("div", {}, html("dt", {}, letters && html("var", {}, letters), name), html("dd", {}, meaning, otherNames));
  }

  async open() {
    const { player } = this;
    if (!(await this.load())) return player.tell([player.step.chapter.labels.offline]);
    const { entries, words, pitfalls } = this.content;
    const list = html("dl", { tabindex: 0, "aria-label": words["labels.glossary"] });
    const showMatches = (typed) => {
      const wanted = typed.trim();
      const mentions = (entry) => Object.values(entry).join(" ").toLowerCase().includes(wanted.toLowerCase());
      const named = entries.filter(({ symbols }) => symbols.includes(wanted));
      const found = [...new Set([...named, ...entries.filter(mentions)])];
      list.replaceChildren(...(found.length ? found.map((entry) => this.definition(entry)) : [html("div", {}, html("dt", {}, words["labels.nothing_found"]), html("dd"))]));
    };
    showMatches("");
    const label = words["labels.search"];
    const search = html("input", { type: "search", placeholder: label, "aria-label": label, oninput: () => showMatches(search.value) });
    const ways = [button(words["labels.start_tour"], { onclick: () => startTour(player, words) }), pitfalls && button(words["labels.pitfalls"], { "data-act": pitfalls })];
    player.stage.open("glossary", html("section", {}, html("h2", {}, words["labels.glossary"]), html("div", { class: "ways" }, search, ways), list), words["labels.glossary"]);
  }
}
