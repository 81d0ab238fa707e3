// Keeps the keyboard's place. A step redraws or disables controls, and the browser would then
// leave the focus nowhere: it goes to the control's like, or else to its panel or the player.

const CONTROLS = "button:enabled, input, select, [tabindex], [data-focus], [data-place], [data-act]";

const signature = ({ tagName, ariaLabel, name, dataset, textContent }) => `${tagName} ${name || ariaLabel || (dataset.row ?? dataset.node ?? textContent)}`;

export function moveFocus(element, options) {
  if (element.tabIndex < 0) element.setAttribute("tabindex", -1);
  element.focus(options);
}

let held = null;

function rescue() {
  const active = document.activeElement;
  if (!held || (active !== document.body && !active.disabled && active.checkVisibility())) return;
  const { root, panelIndex, likeness } = held;
  const panel = root.querySelector(".panels").children[panelIndex];
  const isHeir = (control) => signature(control) === likeness && control.checkVisibility();
  const heir = root.querySelector("dialog[open] button") ?? [...(panel ?? root).querySelectorAll(CONTROLS)].find(isHeir);
  moveFocus(heir ?? panel ?? root, { preventScroll: true });
}

// It watches only while a control has the focus, so stepping with the arrow keys pays nothing.
const watcher = new MutationObserver(rescue);

function letGo() {
  held = null;
  watcher.disconnect();
}

document.addEventListener("focusin", ({ target }) => {
  if (target.closest(".boostscope dialog")) return;
  letGo();
  const root = target.parentElement?.closest(".boostscope");
  if (!root) return;
  const panelIndex = [...root.querySelector(".panels").children].indexOf(target.closest(".panel"));
  held = { root, panelIndex, likeness: signature(target) };
  watcher.observe(root, { subtree: true, childList: true, attributeFilter: ["disabled", "hidden", "open"] });
});
document.addEventListener("pointerdown", ({ target }) => target.closest(".boostscope") || letGo());
