// Shares a table's width among its columns. Long names give way before the type does.

import { textWidth } from "./dom.js";
import { shortened } from "./shorten.js";
import { fill } from "./templates.js";

const PADDING = 11;
const INDENT = 8;
const NARROWEST_NAME = 118;
const SMALL_TYPE = 0.88;
// Small letters are rounded up to whole pixels.
const ROUNDING = 0.95;

// A Chinese character is as wide as two letters.
const length = (text) => text.replace(/\p{Script=Han}/gu, "..").length;
const longest = (texts) => texts.reduce((a, b) => (length(b) > length(a) ? b : a), "");
const sum = (numbers) => numbers.reduce((a, b) => a + b);

export function fitColumns({ columns, footer }, room, { unit, family, values }) {
  const ofCell = (text) => textWidth(text, `700 ${16 * unit}px ${family}`);
  const ofHead = (text) => textWidth(text, `600 ${13.6 * unit}px ${family}`);
  const needs = columns.map(({ label, subscript, cells }, at) => {
    const texts = [longest(cells), ...footer.map((line) => fill(line.cells[at], values))];
    const least = Math.max(...texts.map((text, line) => (line === 0 && /\p{L}/u.test(text) ? 0 : ofCell(text))));
    return { least, most: Math.max(...texts.map(ofCell), ofHead(label + subscript)) };
  });
  const widthsUpTo = (limit) => needs.map(({ least, most }) => Math.max(least, Math.min(most, limit)));
  const wantedUpTo = (limit) => sum(widthsUpTo(limit)) + (columns.length * PADDING + 2 * INDENT) * unit;
  let limit = Math.max(...needs.map(({ most }) => most));
  while (limit > NARROWEST_NAME * unit && wantedUpTo(limit) * SMALL_TYPE > room) limit = Math.max(NARROWEST_NAME * unit, 0.9 * limit);
  const widths = widthsUpTo(limit);
  const fitter = (measure) => (text, at) => (widths[at] < needs[at].most ? shortened(text, ROUNDING * widths[at], measure) : text);
  return { widths: widths.map((width, at) => width + (PADDING + (at ? 0 : INDENT)) * unit), wanted: wantedUpTo(limit), cell: fitter(ofCell), head: fitter(ofHead) };
}
