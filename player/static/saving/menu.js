// What the save buttons do.

import { button, clamp, html } from "../dom.js";
import { asCsv } from "./csv.js";
import { asPng, asSvg, withWholeTree } from "./figure.js";
import { copyFrom, download, fileName } from "./files.js";
import { asLatex } from "./latex.js";

const EDGE = 8;

function openMenu(opener, ...content) {
  const ontoggle = ({ newState }) => newState === "closed" && menu.remove();
  const menu = html("div", { class: "save-menu", popover: "", role: "dialog", "aria-label": opener.title, ontoggle }, content);
  opener.after(menu);
  opener.focus({ preventScroll: true });
  menu.showPopover();
  const { right, bottom } = opener.getBoundingClientRect();
  menu.style.left = `${clamp(right - menu.offsetWidth, EDGE, innerWidth - menu.offsetWidth - EDGE)}px`;
  menu.style.top = `${Math.min(bottom, innerHeight - menu.offsetHeight - EDGE)}px`;
  menu.querySelector("button").focus({ preventScroll: true });
  return menu;
}

const nameFor = (stage, title, ending) => fileName(`${stage.chapter.title} ${title}`, ending);

// A long table is on screen a page at a time. The same step, asked for whole, has all of it.
async function wholeTable({ player, scene }, panel) {
  if (!panel.whole) return panel;
  const { chapter, index } = player.step;
  const { content } = await player.host.request(player.link, `${chapter.steps[index].place}&${panel.whole}`);
  const [{ panels, dialog }] = content.scenes;
  return scene.panels.includes(panel) ? content.panels[panels[scene.panels.indexOf(panel)]] : dialog;
}

async function saveTable(stage, panel, opener) {
  const view = stage.view();
  const name = nameFor(stage, panel.title, "csv");
  const save = (table) => download(name, new Blob([asCsv(table, view)], { type: "text/csv" }));
  if (opener.ariaBusy) return;
  opener.ariaBusy = true;
  try {
    save(await wholeTable(stage, panel));
  } catch (error) {
    if (!error.expected) throw error;
    const reason = html("p", {}, error.reason ?? view.labels.offline);
    if (opener.isConnected) openMenu(opener, reason, button(view.labels.save_part, { onclick: () => save(panel) }));
  } finally {
    opener.ariaBusy = null;
  }
}

export function savePanel(stage, panel, opener) {
  if (panel.kind === "table") return saveTable(stage, panel, opener);
  const section = opener.closest(".panel");
  const choice = (ending, encode) => {
    async function onclick() {
      menu.hidePopover();
      const { backgroundColor } = getComputedStyle(section.closest(".card, dialog"));
      // The title of a draggable chart is an invitation, which a slide cannot keep.
      const draw = (body) => asSvg(body, panel.draggable ? "" : panel.title, backgroundColor);
      const figure = panel.kind === "tree" ? withWholeTree(stage, panel, draw) : draw(section.querySelector(".body"));
      download(nameFor(stage, panel.title, ending), await encode(figure));
    }
    return button(stage.chapter.labels[`save_${ending}`], { onclick });
  };
  const menu = openMenu(opener, choice("svg", ({ source }) => new Blob([source], { type: "image/svg+xml" })), choice("png", asPng));
}

export function saveFormula(stage, opener) {
  const { labels, preamble, steps } = stage.chapter;
  const latex = asLatex(stage.scene.formula, stage.view().values, preamble);
  const field = html("textarea", { readonly: "", rows: 4, "aria-label": "LaTeX" }, latex);
  const copy = button(labels.copy, {
    onclick() {
      if (copyFrom(field)) copy.textContent = labels.copied;
    },
  });
  const name = nameFor(stage, steps[stage.stepIndex].name, "tex");
  const save = button(labels.save_tex, { onclick: () => download(name, new Blob([`\\[\n${latex}\n\\]\n`], { type: "application/x-tex" })) });
  openMenu(opener, field, copy, save);
}
