// Calls `follow` with each place of a sideways drag, or of a click or tap.
// A finger that goes up or down is scrolling the page, and moves nothing.

const LEAST_PIXELS = 6;

// It is kept here, so that a drag goes on when the step that it leads to redraws the element.
let drag = null;
for (const ending of ["pointerup", "pointercancel"]) {
  addEventListener(ending, () => {
    drag = null;
  });
}

export function onDrag(element, follow) {
  function take(event) {
    drag.isSideways = true;
    element.setPointerCapture(event.pointerId);
    follow(event);
  }
  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    drag = { start: event };
    if (event.pointerType !== "touch") take(event);
  });
  element.addEventListener("pointermove", (event) => {
    if (drag?.start.pointerId !== event.pointerId) return;
    const [across, down] = [event.clientX - drag.start.clientX, event.clientY - drag.start.clientY].map(Math.abs);
    if (drag.isSideways || across >= Math.max(LEAST_PIXELS, down)) take(event);
  });
  element.addEventListener("pointerup", (event) => drag && !drag.isSideways && follow(event));
}
