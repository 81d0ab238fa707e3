// Fits a user's long name into its room. Names often differ only at their ends, so the middle goes.

// A comparison with a number stays whole, because a number cut short would be a wrong one.
const NAME_AND_COMPARISON = /^(.*?)( [<≥=] [^\p{L}]+)?$/su;
const FEWEST_LETTERS = 2;
const MOST_LETTERS = 200;

export function shortened(text, room, measure) {
  if (!/\p{L}/u.test(text) || measure(text) <= room) return text;
  const [, name, comparison = ""] = text.match(NAME_AND_COMPARISON);
  const letters = [...name];
  const keeping = (count) => `${letters.slice(0, Math.floor(count / 2)).join("").trimEnd()}…${letters.slice(-Math.ceil(count / 2)).join("").trimStart()}${comparison}`;
  let [fits, tooMany] = [FEWEST_LETTERS, Math.min(letters.length - 1, MOST_LETTERS)];
  if (tooMany <= fits) return text;
  while (tooMany - fits > 1) {
    const count = Math.floor((fits + tooMany) / 2);
    if (measure(keeping(count)) <= room) fits = count;
    else tooMany = count;
  }
  return keeping(fits);
}
