// Streamlit puts an open menu at the end of the page, dozens of presses of Tab away from its button.
// This makes the button and its menu one round.

function onKey(event) {
  const opener = event.key === "Tab" && document.querySelector('.stPopover [aria-expanded="true"]');
  const menu = opener && document.querySelector('[data-testid="stPopoverBody"]');
  if (!menu) return;
  const { target, shiftKey } = event;
  // Once the focus has left a menu, its controls are no stops until the focus is back.
  if (target === opener) Object.assign(menu, { tabIndex: -1 }).focus();
  const isStop = (control) => control.tabIndex >= 0 && !control.disabled && !control.closest("[inert]") && control.checkVisibility();
  const stops = [...menu.querySelectorAll("button, input, textarea, a, [tabindex]")].filter(isStop);
  const onward = shiftKey ? Node.DOCUMENT_POSITION_PRECEDING : Node.DOCUMENT_POSITION_FOLLOWING;
  const isAtItsEnd = menu.contains(target) && !stops.some((stop) => !stop.contains(target) && target.compareDocumentPosition(stop) & onward);
  const next = target === opener ? stops.at(shiftKey ? -1 : 0) : isAtItsEnd && opener;
  if (!next) return;
  event.preventDefault();
  event.stopPropagation();
  next.focus();
}

// It goes first, because a row of tabs keeps its keys to itself.
document.addEventListener("keydown", onKey, { capture: true });
