// Calls `follow` with each place of a sideways drag, or of a click or tap.
// A finger that goes up or down is scrolling the page, and moves nothing.

const LEAST_PIXELS = 6;

export function onDrag(element, follow) {
  // Where a finger came down, until it is clear what it is doing.
  let landing = null;
  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    element.setPointerCapture(event.pointerId);
    landing = event.pointerType === "touch" ? event : null;
    if (!landing) follow(event);
  });
  element.addEventListener("pointermove", (event) => {
    if (!element.hasPointerCapture(event.pointerId)) return;
    if (landing && Math.abs(event.clientX - landing.clientX) < Math.max(LEAST_PIXELS, Math.abs(event.clientY - landing.clientY))) return;
    landing = null;
    follow(event);
  });
  element.addEventListener("pointerup", (event) => {
    if (landing) follow(event);
    landing = null;
  });
}
