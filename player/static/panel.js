// The kinds of panel, and the frame that each is drawn in.

import { Chart } from "./chart.js";
import { button, html, textWidth } from "./dom.js";
import { Form } from "./form.js";
import { MODEL_PANELS } from "./model/panels.js";
import { PLAYGROUND_PANELS } from "./playground/panels.js";
import { named, saveButton } from "./saving/button.js";
import { shortened } from "./shorten.js";
import { Table } from "./table.js";
import { Tree } from "./tree.js";

// A page with panels of its own may add to these two lists before it mounts the player.
export const PANELS = { chart: Chart, table: Table, tree: Tree, form: Form, ...PLAYGROUND_PANELS, ...MODEL_PANELS };
export const NOTHING_TO_SAVE = ["form", "key"];

const TABS_WIDTH = 720;
const NARROWEST_TAB = 104;

export const slot = () => html("section", { class: "card panel" });

export function makeSlots(panels, count) {
  panels.dataset.count = count;
  while (panels.children.length > count) panels.lastChild.remove();
  while (panels.children.length < count) panels.append(slot());
  return panels.children;
}

export function drawPanel(element, panel, view) {
  const measure = (text) => textWidth(text, `600 14px ${view.family}`);
  const room = Math.max(NARROWEST_TAB, TABS_WIDTH / panel.tabs.length);
  const tabs = panel.tabs.map(({ label, focus, active }) => {
    const shown = shortened(label, room, measure);
    return button(shown, { class: "tab", "data-focus": focus, "aria-pressed": String(active), title: shown !== label && label });
  });
  const body = html("div", { class: "body" });
  element.dataset.kind = panel.kind;
  element.replaceChildren(html("header", {}, html("h2", {}, panel.title), html("div", { class: "tabs" }, tabs)), body);
  if (!NOTHING_TO_SAVE.includes(panel.kind)) {
    const save = saveButton((menu, opener) => menu.savePanel(view.player.stage, panel, opener));
    element.append(named(save, view.labels[panel.kind === "table" ? "save_table" : "save_figure"]));
  }
  return { element, panel, width: element.offsetWidth, drawn: new PANELS[panel.kind](body, panel, view) };
}
