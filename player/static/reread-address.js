// Streamlit keeps its own copy of the address, which lacks the steps that the player has taken since.
// This has it read the real one, as it does after the browser's Back.
export const rereadAddress = () => dispatchEvent(new PopStateEvent("popstate"));

const done = new WeakSet();

export function mount({ parentElement }) {
  if (done.has(parentElement)) return;
  done.add(parentElement);
  rereadAddress();
}
