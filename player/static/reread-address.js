const OFFLINE = '.stApp[data-test-connection-state]:not([data-test-connection-state="CONNECTED"])';
const MILLISECONDS_TO_RETRY = 250;
let retry;

export const isOffline = () => Boolean(document.querySelector(OFFLINE));

// Streamlit keeps its own copy of the address, which lacks the steps that the player has taken since.
// This has it read the real one, as it does after the browser's Back.
export function rereadAddress() {
  clearTimeout(retry);
  // Without a connection, Streamlit would drop the request, and its own rerun on reconnecting too.
  if (isOffline()) retry = setTimeout(rereadAddress, MILLISECONDS_TO_RETRY);
  else dispatchEvent(new PopStateEvent("popstate"));
}

const done = new WeakSet();

export function mount({ parentElement }) {
  if (done.has(parentElement)) return;
  done.add(parentElement);
  rereadAddress();
}
