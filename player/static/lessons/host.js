// The Streamlit host, with the panels and the style sheet that only lessons need.

import { destination, load } from "../streamlit-host.js";
import "./panels.js";

await load("link", { rel: "stylesheet", href: new URL("style.css", import.meta.url) });

export { mount } from "../streamlit-host.js";

// Other pages open in a tab of their own, so that the lesson stays where the learner left it.
function openBeside(event) {
  const link = event.target.closest?.('[data-page="lessons"] [data-act]');
  if (!link) return;
  event.stopPropagation();
  open(destination(link.dataset.act), "_blank", "noopener");
}

document.addEventListener("click", openBeside, { capture: true });
