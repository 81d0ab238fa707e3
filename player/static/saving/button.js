// The small button that saves a panel or the formula. What it needs is loaded on its first use.

import { button } from "../dom.js";

export function saveButton(save) {
  const element = button("", { class: "save", onclick: async () => save(await import("./menu.js"), element) });
  return element;
}

export const named = (element, label) => Object.assign(element, { title: label, ariaLabel: label });
