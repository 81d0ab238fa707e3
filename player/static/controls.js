// The buttons around the stage: stages above it; Back, Play, Next, the scrubber and trees below.

import { button, classes, html } from "./dom.js";
import { NARROW } from "./phone.js";

// More choices than this, or longer names, go into a menu.
const MOST_IN_A_ROW = 6;
const MOST_LETTERS_IN_A_ROW = 30;

function options(select, choices, chosen) {
  select.replaceChildren(...choices.map(([value, label]) => html("option", { value }, label)));
  select.value = chosen;
  return select;
}

export class Controls {
  constructor(player) {
    this.player = player;
    this.back = button("", { class: "back", onclick: () => player.move(-1) });
    this.play = button("", { class: "play", onclick: () => player.togglePlay() });
    this.next = button("", { class: "next main", onclick: () => player.move(1) });
    this.pace = html("select", { onchange: () => player.setPace(this.pace.value) });
    this.scrubber = html("input", { type: "range", min: 0, oninput: () => player.scrubTo(this.scrubber.valueAsNumber) });
    for (const reaching of ["pointerenter", "focus"]) this.scrubber.addEventListener(reaching, () => player.readAhead());
    this.trees = html("div", { class: "trees" });
    this.heading = html("h1");
    this.pills = html("nav");
    this.stages = html("div", { class: "stages" }, this.heading, this.pills);
    this.present = button("", { class: "link present", onclick: () => player.presenter.enter() });
    this.help = button("", { class: "link", onclick: () => player.glossary.open() });
    const aids = html("div", { class: "aids" }, this.present, this.help);
    this.bar = html("div", { class: "card transport" }, this.back, this.play, this.next, this.pace, this.scrubber, this.trees, aids);
    const showAnew = () => {
      this.chapter = null;
      if (player.step) this.show(player.step);
    };
    NARROW.addEventListener("change", showAnew, { signal: player.signal });
  }

  show({ chapter, index }) {
    if (chapter !== this.chapter) this.showChapter(chapter);
    const { stage } = chapter.steps[index];
    this.showStage(stage);
    this.scrubber.value = index;
    this.scrubber.ariaValueText = `${index + 1} / ${chapter.steps.length}`;
    this.scrubber.style.setProperty("--done", `${(100 * index) / Math.max(1, chapter.steps.length - 1)}%`);
    this.back.disabled = !this.player.neighbour(-1);
    this.next.disabled = !this.player.neighbour(1);
  }

  showStage(stage) {
    for (const pill of this.pills.children) {
      const isCurrent = pill.dataset.stage === stage;
      if (isCurrent === pill.hasAttribute("aria-current")) continue;
      pill.ariaCurrent = isCurrent ? "step" : null;
      // On a phone the stages are one line that scrolls.
      if (isCurrent && NARROW.matches) requestAnimationFrame(() => this.pills.scrollTo(pill.offsetLeft + (pill.offsetWidth - this.pills.clientWidth) / 2, 0));
    }
  }

  showPlaying(playing) {
    this.play.textContent = this.chapter.labels[playing ? "pause" : "play"];
    this.play.classList.toggle("playing", playing);
  }

  showChapter(chapter) {
    const { player } = this;
    const { labels } = chapter;
    this.chapter = chapter;
    this.back.textContent = labels.back;
    this.next.textContent = labels.next;
    this.present.textContent = labels.present;
    this.help.textContent = labels.help;
    this.showPlaying(player.playing);
    options(this.pace, ["step", "stage", "tree"].map((pace) => [pace, labels[`pace_${pace}`]]), player.pace);
    this.pace.setAttribute("aria-label", labels.pace);
    this.scrubber.setAttribute("aria-label", labels.scrubber);
    this.scrubber.max = chapter.steps.length - 1;
    this.heading.textContent = chapter.title;
    this.pills.ariaLabel = labels.stages;
    this.pills.replaceChildren(...chapter.stages.map(({ name, label, place }) => button(label, { "data-stage": name, "data-place": place })));
    this.showTrees();
  }

  showTrees() {
    const { player } = this;
    const { labels, rounds, classes: classJumps, one_more } = this.chapter;
    const more = { "aria-label": labels.one_more, title: labels.one_more, onclick: () => player.act("do=more", one_more) };
    const classTabs = html("div", { class: "tabs" }, this.rowOrMenu(classJumps, labels.classes, "tab"));
    this.trees.replaceChildren(classTabs, html("span", {}, labels.rounds), ...this.rowOrMenu(rounds, labels.rounds), one_more ? button("+", more) : "");
    this.bar.classList.toggle("long", rounds.length + classJumps.length > 0);
  }

  rowOrMenu(jumps, name, look) {
    const letters = jumps.map(({ label }) => label).join("").length;
    if (jumps.length <= (NARROW.matches ? 1 : MOST_IN_A_ROW) && letters <= MOST_LETTERS_IN_A_ROW) {
      return jumps.map(({ label, place, active }) => button(label, { class: classes(look, active && "active"), "aria-current": active && "true", "data-place": place }));
    }
    const menu = html("select", { "aria-label": name, onchange: () => this.player.jump(menu.value) });
    return [options(menu, jumps.map(({ place, label }) => [place, label]), jumps.find(({ active }) => active).place)];
  }
}
