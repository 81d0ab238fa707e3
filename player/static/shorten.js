// Fits a user's long name into its room. Long names often differ only at their ends, so the middle goes.

// Numbers stay whole, because one cut short would be a wrong one.
const LETTER_OR_NUMBER = /\d[\d.,]{0,11}|./gsu;
const NAME_AND_COMPARISON = /^(.*?)( [<≥=] [^\p{L}]+)?$/su;
export const LONG_NAME = 18;
const FEWEST_LETTERS = 2;
const MOST_LETTERS = 200;

export function shortened(text, room, measure) {
  if (!/\p{L}/u.test(text) || measure(text) <= room) return text;
  const [, name, comparison = ""] = text.match(NAME_AND_COMPARISON);
  const letters = name.match(LETTER_OR_NUMBER) ?? [];
  // A word or two are best known by their start.
  const tailShare = letters.length > LONG_NAME || /\d$/.test(name) ? 0.5 : 0;
  const keeping = (count) => {
    const tail = Math.ceil(count * tailShare);
    return `${letters.slice(0, count - tail).join("").trimEnd()}…${letters.slice(letters.length - tail).join("").trimStart()}${comparison}`;
  };
  let [fits, tooMany] = [FEWEST_LETTERS, Math.min(letters.length - 1, MOST_LETTERS)];
  if (tooMany <= fits) return text;
  while (tooMany - fits > 1) {
    const count = Math.floor((fits + tooMany) / 2);
    if (measure(keeping(count)) <= room) fits = count;
    else tooMany = count;
  }
  return keeping(fits);
}
