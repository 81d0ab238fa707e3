// A table as CSV that a spreadsheet reads as numbers and text, and never as a formula.

import { fill } from "../templates.js";
import { inAscii } from "./digits.js";

// Without it, Excel does not take the file for UTF-8.
const BYTE_ORDER_MARK = "\ufeff";
const NUMBER = /^[+-]?\d+(\.\d+)?(e-?\d+)?$/;
// Where Excel separates by semicolons, a cell also starts after each of those.
const START_OF_FORMULA = /(?<=^|[;\t\r\n])(?=[\s"]*[=+\-@＝＋－＠])/g;

function asNumber(cell) {
  const plain = inAscii(cell, (power) => `e${power}`);
  return NUMBER.test(plain) ? plain : null;
}

const field = (cell) => cell && (asNumber(cell) ?? `"${cell.replace(START_OF_FORMULA, "'").replaceAll('"', '""')}"`);

export function asCsv({ columns, footer }, { values, labels }) {
  const fields = columns.map(({ cells }) => {
    // Among words, "missing" may be one of them. Among numbers it is a gap.
    const hasGaps = cells.includes(labels.missing) && cells.every((cell) => cell === labels.missing || asNumber(cell));
    return cells.map((cell) => (hasGaps && cell === labels.missing ? "" : field(cell)));
  });
  const heads = columns.map(({ label, subscript }) => field(subscript ? `${label}_${subscript}` : label));
  const lines = fields[0].map((_, line) => fields.map((column) => column[line]).join());
  const sums = footer.map(({ cells }) => cells.map((cell) => field(fill(cell, values))).join());
  return `${BYTE_ORDER_MARK}${[heads.join()].concat(lines, sums).join("\r\n")}\r\n`;
}
