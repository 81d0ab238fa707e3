// The buttons around the stage: stages above it; Back, Play, Next, the scrubber and trees below.

import { button, classes, html } from "./dom.js";

const TREES_IN_A_ROW = 6;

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
    this.next = button("", { class: "next", onclick: () => player.move(1) });
    this.pace = html("select", { onchange: () => player.setPace(this.pace.value) });
    this.scrubber = html("input", { type: "range", min: 0, oninput: () => player.scrubTo(this.scrubber.valueAsNumber) });
    for (const reaching of ["pointerenter", "focus"]) this.scrubber.addEventListener(reaching, () => player.readAhead());
    this.trees = html("div", { class: "trees" });
    this.stages = html("nav", { class: "stages" });
    this.present = button("", { class: "link present", onclick: () => player.presenter.enter() });
    this.help = button("", { class: "link", onclick: () => player.glossary.open() });
    const aids = html("div", { class: "aids" }, this.present, this.help);
    this.bar = html("div", { class: "card transport" }, this.back, this.play, this.next, this.pace, this.scrubber, this.trees, aids);
  }

  show({ chapter, index }) {
    if (chapter !== this.chapter) this.showChapter(chapter);
    const { stage } = chapter.steps[index];
    for (const pill of this.stages.querySelectorAll("[data-stage]")) {
      pill.setAttribute("aria-current", pill.dataset.stage === stage ? "step" : "false");
    }
    this.scrubber.value = index;
    this.scrubber.style.setProperty("--done", `${(100 * index) / Math.max(1, chapter.steps.length - 1)}%`);
    this.back.disabled = !this.player.neighbour(-1);
    this.next.disabled = !this.player.neighbour(1);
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

    const jump = ({ label, place, active }, look) =>
      button(label, { class: classes(look, active && "active"), "data-place": place });
    this.stages.replaceChildren(
      html("h1", {}, chapter.title),
      ...chapter.stages.map(({ name, label, place }) => button(label, { "data-stage": name, "data-place": place })),
    );

    const rowOrMenu = (jumps, name, look) => {
      if (jumps.length <= TREES_IN_A_ROW) return jumps.map((choice) => jump(choice, look));
      const menu = html("select", { "aria-label": name, onchange: () => player.jump(menu.value) });
      return [options(menu, jumps.map(({ place, label }) => [place, label]), jumps.find(({ active }) => active).place)];
    };
    const rounds = rowOrMenu(chapter.rounds, labels.rounds);
    const more = { "aria-label": labels.one_more, title: labels.one_more, onclick: () => player.act("do=more", chapter.one_more) };
    const classTabs = html("div", { class: "tabs" }, rowOrMenu(chapter.classes, labels.classes, "tab"));
    this.trees.replaceChildren(classTabs, html("span", {}, labels.rounds), ...rounds, chapter.one_more ? button("+", more) : "");
  }
}
