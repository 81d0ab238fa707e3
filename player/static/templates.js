// Fills sentences and formulas with the strings that a scene brings.

import { html } from "./dom.js";
import { withSoundWrapping } from "./phone.js";

export const fill = (template, values) => template.replace(/\{(\w+)\}/g, (_, name) => values[name]);

// **bold**, [role|coloured] and X_{subscript}. The markup is read before the slots are filled.
const MARKUP = /\*\*(.+?)\*\*|\[(\w+)\|(.+?)\]|_\((\w+)\)/g;

export function sentence(template, values) {
  const parts = [];
  let done = 0;
  for (const match of template.matchAll(MARKUP)) {
    const [whole, bold, role, coloured, subscript] = match;
    parts.push(fill(template.slice(done, match.index), values));
    if (bold) parts.push(html("strong", {}, sentence(bold, values)));
    else if (role) parts.push(html("b", { class: role }, sentence(coloured, values)));
    else parts.push(html("sub", {}, subscript));
    done = match.index + whole.length;
  }
  return [...parts, fill(template.slice(done), values)];
}

// @name takes a number; @(name) brackets it where a sign or a power of ten would misread.
const SLOT = /@\((\w+)\)|@(\w+)/g;

const WORDS = /(\\text[a-z]*\{[^{}]*\})/;
const SPELT_OUT = { "\\": "\\textbackslash{}", "^": "\\textasciicircum{}", "~": "\\textasciitilde{}" };

const asWords = (value) => value.replace(/[\\^~{}$&#%_]/g, (sign) => SPELT_OUT[sign] ?? `\\${sign}`).replace(/[\p{C}\p{Z}]/gu, " ");

function asNumber(value, guarded) {
  return guarded && /[−×]/.test(value) ? `\\signed{${value}}` : `{${value}}`;
}

// Inside \text{…} a slot takes words, such as a column's name, and they show as typed.
export const filledTex = (template, values) =>
  template
    .split(WORDS)
    .map((part, at) => part.replace(SLOT, (_, guarded, plain) => (at % 2 ? asWords : asNumber)(values[guarded ?? plain], guarded)))
    .join("");

export function typeset(template, values, preamble) {
  const element = html("div");
  const tex = filledTex(template, values);
  try {
    globalThis.katex.render(`${preamble}\\displaystyle ${tex}`, element, { strict: false, trust: ({ command }) => command === "\\htmlClass" });
  } catch ({ message }) {
    // A slip in a teacher's own formula shows as its source, and the rest of the step is drawn.
    return html("code", { class: "katex-error", title: message }, tex);
  }
  return withSoundWrapping(element.firstChild);
}
