// Reads what exports/archive.py writes: gzipped lines of JSON, in which {"$": 7} stands for line 7.

import { unpack } from "./unpack.js";

export async function openArchive(base64) {
  const unzipped = new Blob([unpack(base64)]).stream().pipeThrough(new DecompressionStream("gzip"));
  const lines = (await new Response(unzipped).text()).trimEnd().split("\n");

  // A line is read when first needed, and once, so a panel that steps share stays one object.
  const known = new Map();
  function resolve(value) {
    if (value === null || typeof value !== "object") return value;
    if (Array.isArray(value)) return value.map(resolve);
    if (!("$" in value)) return Object.fromEntries(Object.entries(value).map(([name, part]) => [name, resolve(part)]));
    if (!known.has(value.$)) known.set(value.$, resolve(JSON.parse(lines[value.$])));
    return known.get(value.$);
  }
  return { root: JSON.parse(lines.at(-1)), resolve };
}
