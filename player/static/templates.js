// Fills sentences and formulas with the strings that a scene brings.

import { html } from "./dom.js";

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

export function typeset(template, values, preamble) {
  const element = html("div");
  const tex = template.replace(SLOT, (_, guarded, plain) => {
    const value = values[guarded ?? plain];
    return guarded && /[−×]/.test(value) ? `\\signed{${value}}` : `{${value}}`;
  });
  globalThis.katex.render(`${preamble}\\displaystyle ${tex}`, element, {
    strict: false,
    trust: ({ command }) => command === "\\htmlClass",
  });
  return element.firstChild;
}
