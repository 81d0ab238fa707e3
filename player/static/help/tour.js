// A short tour that points at the live controls, one after another.

import { button, clamp, html } from "../dom.js";

const STOPS = {
  "tour.sentence": ".sentence",
  "tour.formula": ".formula:has(.mord)",
  "tour.panels": ".panels",
  "tour.next": ".transport .next",
  "tour.pace": ".transport > select",
  "tour.stages": ".stages",
  "tour.settings": ".st-key-bar:has(.headline)",
  "tour.present": ".present",
};
const GAP = 10;

export function startTour({ root, stage, step }, words) {
  const stops = Object.entries(STOPS)
    .map(([key, selector]) => ({ words: words[key], target: document.querySelector(selector) }))
    .filter(({ target }) => target?.checkVisibility());
  const [light, text, count] = [html("div", { class: "light" }), html("p", { "aria-live": "polite" }), html("span")];
  const { labels } = step.chapter;
  let at = 0;
  const next = button("", { class: "next main", autofocus: "", onclick: () => (at + 1 < stops.length ? show(at + 1) : tour.close()) });
  const bubble = html("div", { class: "card bubble" }, text, html("footer", {}, count, button(labels.close, { onclick: () => tour.close() }), next));
  const tour = html("dialog", { class: "tour", "aria-label": words["labels.start_tour"], onclose: () => tour.remove() }, light, bubble);

  function show(index) {
    at = index;
    text.textContent = stops[at].words;
    count.textContent = `${at + 1} / ${stops.length}`;
    next.textContent = at + 1 < stops.length ? labels.next : words["labels.finish"];
    stops[at].target.scrollIntoView({ block: "nearest" });
    const { left, top, bottom, width, height } = stops[at].target.getBoundingClientRect();
    light.style.cssText = `left:${left}px;top:${top}px;width:${width}px;height:${height}px`;
    const { offsetWidth, offsetHeight } = bubble;
    const y = bottom + offsetHeight + 2 * GAP < innerHeight ? bottom + GAP : top - offsetHeight - GAP;
    bubble.style.cssText = `left:${clamp(left, GAP, innerWidth - offsetWidth - GAP)}px;top:${Math.max(GAP, y)}px`;
  }

  stage.dialog.close();
  root.append(tour);
  tour.showModal();
  show(0);
}
