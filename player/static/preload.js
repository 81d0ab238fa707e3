// Shows nothing. Importing it fetches the player, its style sheets and its fonts.

import "./streamlit-host.js";

export function mount() {}
