// The lines of a derivation so far: each has its reason, its symbols and the table's numbers.

import { html } from "../dom.js";
import { sentence, typeset } from "../templates.js";

const SMALLEST = 0.7;

// Shrinks the formulas in `parent` that are too wide for their place.
export function fitFormulas(parent) {
  for (const formula of parent.querySelectorAll(".maths")) {
    const { clientWidth, scrollWidth } = formula;
    if (scrollWidth > clientWidth + 1) formula.style.fontSize = `${Math.max(SMALLEST, (0.97 * clientWidth) / scrollWidth)}em`;
  }
}

export const maths = (tex, { values, chapter }, look = "") => html("div", { class: `maths ${look}` }, tex && typeset(tex, values, chapter.preamble));

export class Derivation {
  constructor(body, panel, view) {
    const lines = panel.lines.map(({ why, symbols, numbers }, at) =>
      html(
        "li",
        { "aria-current": at === panel.lines.length - 1 && "step" },
        html("p", {}, sentence(why, view.values)),
        maths(symbols, view, numbers ? "" : "alone"),
        numbers && maths(numbers, view, "numbers"),
      ),
    );
    const list = html("ol", { tabindex: 0, "aria-label": panel.title }, lines);
    // The sentence above stays the same, so a screen reader is told the new reason from here.
    const speech = html("p", { class: "unseen", role: "status" });
    body.replaceChildren(list, speech);
    fitFormulas(list);
    list.scrollTop = list.scrollHeight;
    requestAnimationFrame(() => speech.append(lines.at(-1).firstChild.textContent));
  }

  update() {}
}
