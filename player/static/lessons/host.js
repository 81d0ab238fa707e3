// The Streamlit host, with the panels and the style sheet that only lessons need.

import { load } from "../streamlit-host.js";
import "./panels.js";

await load("link", { rel: "stylesheet", href: new URL("style.css", import.meta.url) });

export { mount } from "../streamlit-host.js";
