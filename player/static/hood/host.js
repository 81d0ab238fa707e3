// The player, with the one panel and the style sheet that only this page needs.

import { NOTHING_TO_SAVE, PANELS } from "../panel.js";
import { load } from "../streamlit-host.js";
import { Source } from "./source.js";

PANELS.source = Source;
NOTHING_TO_SAVE.push("source");
await load("link", { rel: "stylesheet", href: new URL("style.css", import.meta.url) });

export { mount } from "../streamlit-host.js";
