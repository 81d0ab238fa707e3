// A formula as LaTeX that needs nothing but amsmath: the chapter's own macros are written out.

import { filledTex } from "../templates.js";
import { inAscii } from "./digits.js";

const TOKEN = /\\[a-zA-Z]+|\\.|#\d|./gsu;
const NUMBER = /^[\d.]+$/;
const SPELLINGS = { "–": "\\text{--}", "×": "\\times ", "·": "\\cdot ", "∞": "\\infty ", "…": "\\dots " };

// Takes a token off the front, or the inside of a group in braces.
function takeArgument(tokens) {
  while (tokens[0] === " ") tokens.shift();
  if (tokens[0] !== "{") return tokens.splice(0, 1);
  let depth = 0;
  const end = tokens.findIndex((token) => {
    depth += (token === "{") - (token === "}");
    return depth === 0;
  });
  return tokens.splice(0, end + 1).slice(1, -1);
}

function unwrapped(tokens) {
  const rest = [...tokens];
  const first = takeArgument(rest);
  return rest.length ? tokens : first;
}

// As in TeX, a definition lasts to the end of its group.
function expanded(tokens, outerMacros) {
  const macros = new Map(outerMacros);
  const done = [];
  while (tokens.length) {
    if (tokens[0] === "{") {
      const inside = unwrapped(expanded(takeArgument(tokens), macros));
      // Slots and macros leave braces round plain numbers. Only an argument needs them.
      const isArgument = /^[\\^_}\]]/.test(done.at(-1) ?? "");
      done.push(...(!isArgument && NUMBER.test(inside.join("")) ? inside : ["{", ...inside, "}"]));
      continue;
    }
    const token = tokens.shift();
    if (token === "\\def") {
      const name = tokens.shift();
      const count = tokens.splice(0, tokens.indexOf("{")).length;
      macros.set(name, { count, body: takeArgument(tokens) });
    } else if (token === "\\let") {
      macros.set(tokens.shift(), { count: 0, body: [tokens.shift()] });
    } else if (macros.has(token)) {
      const { count, body } = macros.get(token);
      const given = Array.from({ length: count }, () => takeArgument(tokens));
      tokens.unshift(...body.flatMap((part) => (/^#\d$/.test(part) ? given[part[1] - 1] : part)));
    } else {
      done.push(token);
    }
  }
  return done;
}

export function asLatex(template, values, preamble) {
  const withoutColours = "\\def\\htmlClass#1#2{{#2}}\\def\\relax{}";
  const tokens = expanded(`${withoutColours}${preamble}${filledTex(template, values)}`.match(TOKEN), []);
  const source = tokens.map((token, at) => (/^\\[a-zA-Z]/.test(token) && /^\p{L}/u.test(tokens[at + 1] ?? "") ? `${token} ` : token)).join("");
  // Words keep their own characters.
  const isWords = /(\\text[a-z]*\{(?:\\.|\{\}|[^{}\\])*\})/;
  const asMaths = (part) => inAscii(part, (power) => `\\times 10^{${power}}`).replace(/[–×·∞…]/g, (sign) => SPELLINGS[sign]);
  return source.split(isWords).map((part, at) => (at % 2 ? part : asMaths(part))).join("").trim();
}
