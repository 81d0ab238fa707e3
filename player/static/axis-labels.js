// Keeps the labels of an axis inside their room and apart from each other.

import { svg } from "./dom.js";
import { shortened } from "./shorten.js";

// Pointing at a shortened label shows all of it.
export function fittedText(attributes, label, room, measure) {
  const shown = shortened(label, room, measure);
  return svg("text", attributes, shown, shown !== label && svg("title", {}, label));
}

// Names are shortened to the room between ticks. Of numbers that would touch, some are left out.
export function ticksAcross(ticks, y, { x, measure, unit }) {
  const places = ticks.map(([value]) => x(value));
  const roomAt = (at) => Math.min(...[places[at - 1], places[at + 1]].filter(Number.isFinite).map((other) => Math.abs(other - places[at])));
  const touches = (at, next) => next in ticks && Math.abs(places[next] - places[at]) < (measure(ticks[at][1]) + measure(ticks[next][1])) / 2 + unit;
  const touchAt = (stride) => ticks.some((_, at) => at % stride === 0 && touches(at, at + stride));
  const areNames = ticks.some(([, label]) => /\p{L}/u.test(label));
  let stride = 1;
  while (!areNames && touchAt(stride)) stride++;
  return ticks.map(([, label], at) => {
    const isTight = areNames && (touches(at, at - 1) || touches(at, at + 1));
    return at % stride === 0 && fittedText({ class: "tick", x: places[at], y }, label, isTight ? roomAt(at) : Infinity, measure);
  });
}
