// Draws a changed setting before Streamlit hears of it. A burst of changes costs one rerun.

const PAUSE_MILLISECONDS = 150;

// The player's host puts itself here.
export const shortcuts = {};
let latest = null;

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

// Resolves to whether Streamlit should now be told: not if another change has followed.
export async function shortcut(typed) {
  const change = Symbol();
  latest = change;
  const drawn = await shortcuts.host?.preview(typed, () => latest === change);
  if (drawn) await Promise.race([pause(PAUSE_MILLISECONDS), pressedElsewhere()]);
  if (latest !== change) return false;
  latest = null;
  return true;
}

// Streamlit must know the new run before any of its own widgets acts on it.
function pressedElsewhere() {
  return new Promise((resolve) => {
    const onPress = ({ target }) => target.closest(".headline") || resolve();
    addEventListener("pointerdown", onPress, { once: true, capture: true });
  });
}

// An update that arrives while a change is on its way is out of date: another will follow.
export const isChanging = () => latest !== null;
