// The key to the dots. Its class buttons choose what a click on the picture adds.

import { button, classes, html, svg } from "../dom.js";
import { classLook, markerPath } from "./markers.js";

// The choice is kept on the player, because each added point brings new panels.
export const classToAdd = (player) => Number(player.root.dataset.classToAdd ?? 0);

function marker(classNumber, look) {
  const path = svg("path", { class: classes("dot", classLook(classNumber), look), d: markerPath(classNumber, 0, 0, 5) });
  return svg("svg", { viewBox: "-8 -9 16 16", "aria-hidden": "true" }, path);
}

export class PointKey {
  constructor(body, panel, { player }) {
    const choose = (chosen) => {
      player.root.dataset.classToAdd = chosen;
      for (const [number, choice] of choices.entries()) choice.setAttribute("aria-pressed", number === chosen);
    };
    const choices = panel.classes.map((name, number) => button([marker(number), name], { onclick: () => choose(number) }));
    choose(classToAdd(player) < choices.length ? classToAdd(player) : 0);
    const undo = panel.undo.map(({ label, request }) => button(label, { class: "link", "data-act": request }));
    const line = !choices.length && html("i", { class: "key line model" });
    body.append(
      html("div", { class: "adding" }, panel.invitation, choices, undo),
      html(
        "div",
        { class: "legend" },
        html("span", {}, marker(), panel.training),
        html("span", {}, marker(undefined, "held-out"), panel.held_out),
        html("span", {}, line, panel.shading),
      ),
    );
  }

  update() {}
}
