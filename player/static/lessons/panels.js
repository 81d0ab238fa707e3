// Adds the lessons' kinds of panel to the player.

import { html } from "../dom.js";
import { NOTHING_TO_SAVE, PANELS } from "../panel.js";
import { sentence } from "../templates.js";
import { Contents } from "./contents.js";
import { Derivation } from "./derivation.js";
import { Question } from "./question.js";

class Prose {
  constructor(body, panel, { values }) {
    body.replaceChildren(html("ul", { tabindex: 0 }, panel.paragraphs.map((text) => html("li", {}, sentence(text, values)))));
  }

  update() {}
}

const kinds = { contents: Contents, derivation: Derivation, question: Question, prose: Prose, teacher: Prose };
Object.assign(PANELS, kinds);
NOTHING_TO_SAVE.push(...Object.keys(kinds));
