// The player's keys. They also reach whatever a pointer can click in a panel:
// Tab stops once in each panel, ↑ and ↓ go through its shapes, and Enter clicks one.

import { moveFocus } from "./focus.js";

const CLICKABLE = ":is([data-focus], [data-place], [data-act]):not(button)";

const clickables = (panel) => [...panel.querySelectorAll(CLICKABLE)];

export function addTabStop(panel) {
  panel.querySelector(CLICKABLE)?.setAttribute("tabindex", 0);
}

// The keys that apply while such a shape has the focus.
function keysOnShape(target) {
  if (!target.matches(CLICKABLE)) return {};
  const panel = target.closest(".panel");
  const go = (by) => () => {
    const shapes = clickables(panel);
    const next = shapes[shapes.indexOf(target) + by];
    if (next) moveFocus(next);
  };
  return { ArrowDown: go(1), ArrowUp: go(-1), Enter: () => target.dispatchEvent(new MouseEvent("click", { bubbles: true })) };
}

export function onKey(player, event) {
  const { target, key } = event;
  const { stage } = player;
  // A clicker has no other way to close an enlarged panel.
  if (stage.dialog.open && player.presenter.isOn && /^(Page|\d$)/.test(key) && !target.closest("input")) {
    event.preventDefault();
    return stage.dialog.close();
  }
  const typing = target.closest("input:not([type=range]), textarea, select, dialog, [role=dialog], [role=listbox], [role=radiogroup]");
  if (!player.step || typing || event.altKey || event.ctrlKey || event.metaKey) return;
  const onHandle = target.closest(".handle");
  const slide = (by) => () => stage.moveCursor(stage.cursorIndex + by);
  const actions = {
    ArrowLeft: onHandle ? slide(-1) : () => player.move(-1),
    ArrowRight: onHandle ? slide(1) : () => player.move(1),
    ArrowDown: stage.scene.cursor && slide(-1),
    ArrowUp: stage.scene.cursor && slide(1),
    Home: onHandle && slide(-Infinity),
    End: onHandle && slide(Infinity),
    Escape: onHandle && (() => player.root.focus({ preventScroll: true })),
    PageUp: () => player.move(-1),
    PageDown: () => player.move(1),
    " ": !target.closest("button, a, summary") && (() => player.togglePlay()),
    ...(onHandle ? { PageDown: player.presenter.keys.PageDown } : player.presenter.keys),
    ...(target.matches(":focus-visible") && keysOnShape(target)),
  };
  if (!actions[key]) return;
  event.preventDefault();
  actions[key]();
}
