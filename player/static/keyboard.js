// Lets the keyboard reach what a pointer can click in a panel: rows, points, bars and nodes.
// Tab stops once in each panel; ↑ and ↓ go through its shapes, and Enter clicks one.

const CLICKABLE = ":is([data-focus], [data-place], [data-act]):not(button)";

const clickables = (panel) => [...panel.querySelectorAll(CLICKABLE)];

export function addTabStop(panel) {
  panel.querySelector(CLICKABLE)?.setAttribute("tabindex", 0);
}

export function moveFocus(shape) {
  if (!shape.hasAttribute("tabindex")) shape.setAttribute("tabindex", -1);
  shape.focus();
}

// The keys that apply while such a shape has the focus.
export function keysOnShape(target) {
  if (!target.matches(CLICKABLE)) return {};
  const panel = target.closest(".panel");
  const go = (by) => () => {
    const shapes = clickables(panel);
    const next = shapes[shapes.indexOf(target) + by];
    if (next) moveFocus(next);
  };
  return { ArrowDown: go(1), ArrowUp: go(-1), Enter: () => target.dispatchEvent(new MouseEvent("click", { bubbles: true })) };
}
