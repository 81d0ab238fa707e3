// What a narrow screen needs beyond the style sheets.

import { html } from "./dom.js";

export const NARROW = matchMedia("(width < 900px)");

const isGap = (part) => part.matches(".mspace") && Number.parseFloat(part.style.marginRight) >= 1;

// KaTeX would wrap a formula after any sign. This groups its parts, so that it wraps first between
// statements and last inside brackets.
export function withSoundWrapping(formula) {
  if (!NARROW.matches) return formula;
  const whole = formula.querySelector(".katex-html");
  const bases = [...whole.children];
  const add = (parent, look) => parent.appendChild(html("span", { class: look }));
  whole.replaceChildren();
  let statement = add(whole, "together");
  let bracket;
  let depth = 0;
  for (const base of bases) {
    const [strut, ...parts] = base.children;
    let piece;
    for (const part of parts) {
      if (!piece) {
        if (depth <= 0) bracket = add(statement, "together");
        piece = add(bracket, base.className);
        piece.append(strut.cloneNode());
      }
      depth += (part.textContent === "(") - (part.textContent === ")");
      if (isGap(part) && depth <= 0) {
        statement.style.marginRight = "1.5em";
        [statement, piece] = [add(whole, "together"), null];
      } else piece.append(part);
    }
  }
  return formula;
}
