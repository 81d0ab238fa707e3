// A cross that the arrow keys move over the picture, so that a point can be added without a pointer.

import { clamp, svg } from "../dom.js";

const STRIDE = 0.025;
const MOVES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

// Kept here, because each added point brings new panels.
const place = { across: 0.5, up: 0.5 };

export function aimingCross(overlay, { unit, labels, player }, add) {
  const arm = 12 * unit;
  const draw = () => cross.setAttribute("d", `M${overlay.x(place.across) - arm},${overlay.y(place.up)}h${2 * arm}m${-arm},${-arm}v${2 * arm}`);
  function onkeydown(event) {
    const { key, shiftKey } = event;
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (MOVES[key]) {
      const [across, up] = MOVES[key].map((direction) => direction * STRIDE * (shiftKey ? 4 : 1));
      Object.assign(place, { across: clamp(place.across + across, 0, 1), up: clamp(place.up + up, 0, 1) });
      draw();
    } else if (key === "Enter" || key === " ") add(place);
    else if (key === "Escape") player.root.focus({ preventScroll: true });
    else return;
    event.preventDefault();
    event.stopPropagation();
  }
  const cross = svg("path", { class: "aim", tabindex: 0, role: "button", "aria-label": labels.aim, onkeydown, onfocus: draw });
  draw();
  return [cross, svg("text", { class: "label", x: overlay.width / 2, y: arm, "aria-hidden": "true" }, labels.aim)];
}
