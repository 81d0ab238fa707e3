// Joins the player to a Streamlit page: scenes over HTTP, the place in the address bar.

import { html } from "./dom.js";
import { Player } from "./player.js";
import { rereadAddress } from "./reread-address.js";
import { isChanging, shortcuts } from "./shortcut.js";

const ADDRESS_MILLISECONDS = 330;
const PAGE_MARGIN = 9;
const STYLE_SHEETS = [
  "katex/katex.min.css",
  "player.css",
  "panels.css",
  "saving/style.css",
  "playground/style.css",
  "help/style.css",
  "model/style.css",
];
const here = (name) => new URL(name, import.meta.url);

export const load = (tag, attributes) =>
  new Promise((onload, onerror) => document.head.append(html(tag, { ...attributes, onload, onerror })));

await Promise.all([
  load("script", { src: here("katex/katex.min.js") }),
  ...STYLE_SHEETS.map((name) => load("link", { rel: "stylesheet", href: here(name) })),
]);
// Labels are measured when they are drawn, so their fonts must be there first.
const pageFont = getComputedStyle(document.querySelector(".stApp")).fontFamily;
const fonts = [`600 1em ${pageFont}`, "1em KaTeX_Main", "bold 1em KaTeX_Main", "italic 1em KaTeX_Math"];
fonts.push(...[1, 2, 3].map((size) => `1em KaTeX_Size${size}`));
await Promise.allSettled(fonts.map((font) => document.fonts.load(font)));

const ONE_STEP = { "one-step": "yes" };

async function request({ page, player }, link, place, headers, language = player.root.lang) {
  const response = await fetch(here(`../scenes/${page}?${link}&${place}&lang=${language}`), { headers }).catch(() => null);
  if (response?.status === 200) return response.json();
  // The server no longer has the visitor's file, so the page must ask for it.
  if (response?.status === 410) rereadAddress();
  throw { expected: true, reason: [400, 410].includes(response?.status) ? await response.text() : undefined };
}

const keptParameters = () =>
  [...new URLSearchParams(location.search)].filter(([name]) => /^(embed|lang$)/.test(name)).map((pair) => pair.join("="));

// Where a request leads, if it is for another page.
export function destination(request) {
  const { do: action, page, query } = Object.fromEntries(new URLSearchParams(request));
  return action === "visit" && here(`../../${page.replace("walkthrough", "")}?${[query, ...keptParameters()].join("&")}`);
}

class Host {
  constructor(parent, page) {
    this.path = location.pathname;
    this.page = page;
    this.player = new Player(parent, this);
    this.player.root.dataset.page = page;
    // Streamlit hears of the place only when the learner turns to the settings, so that
    // stepping costs the server nothing and a changed setting still comes back at the same step.
    const { root, signal } = this.player;
    for (const turning of ["pointerover", "focusin"]) {
      document.addEventListener(turning, ({ target }) => root.isConnected && !target.closest?.(".boostscope, .headline") && this.report(), { signal });
    }
    // The player takes whatever height the widgets above it leave.
    const container = parent.closest(".stMainBlockContainer");
    const fit = () => {
      const above = root.getBoundingClientRect().top - container.getBoundingClientRect().top;
      root.style.setProperty("--above-player", `${Math.round(above) + PAGE_MARGIN}px`);
    };
    fit();
    const observer = new ResizeObserver(() => requestAnimationFrame(fit));
    observer.observe(container);
    signal.addEventListener("abort", () => observer.disconnect());
    addEventListener("pagehide", () => this.writeAddress(), { signal });
  }

  // Streamlit only names a run that it takes the player to have already.
  async open(batch) {
    const { player } = this;
    this.latest = batch;
    if (player.has(batch)) return;
    const whole = batch.content ? batch : await request(this, batch.link, batch.asked, ONE_STEP, batch.language).catch(() => null);
    if (whole && this.latest === batch) player.open(whole);
  }

  request(link, place, alone, known) {
    return request(this, link, place, { ...(alone && ONE_STEP), ...(known && { known }) });
  }

  async help() {
    return (await fetch(here(`../help?lang=${this.player.root.lang}`))).json();
  }

  // Draws the run with other settings. If they are refused, Streamlit will say why.
  async preview(typed, isWanted) {
    const { player } = this;
    if (!player.step || !player.root.isConnected) return false;
    const batch = await player.waitFor(request(this, player.link, player.place, { ...ONE_STEP, typed })).catch(() => null);
    // Streamlit will add an entry to the history. The present one must keep the old settings.
    this.isAhead = true;
    if (batch && isWanted()) player.open(batch);
    return Boolean(batch);
  }

  caughtUp() {
    if (!this.isAhead) return;
    this.isAhead = false;
    this.onStep(this.address);
  }

  get whereabouts() {
    return `data=${this.player.table}&${this.player.place}`;
  }

  report() {
    if (!this.player.step || this.reported === this.whereabouts) return;
    this.reported = this.whereabouts;
    this.streamlit.setStateValue("place", this.reported);
  }

  act(request) {
    const address = destination(request);
    if (!address) return this.streamlit.setTriggerValue("act", { request, place: this.whereabouts });
    // Streamlit's own way to another page leaves a stray entry in the history, where Back would land.
    this.writeAddress();
    history.pushState(null, "", address);
    rereadAddress();
  }

  // Browsers refuse more than about three changes of address a second for long, so a burst of
  // steps spends a small allowance and then waits.
  onStep(link) {
    this.address = link;
    const now = performance.now();
    this.busyUntil = Math.max(this.busyUntil ?? 0, now);
    const wait = this.busyUntil - now - 30 * ADDRESS_MILLISECONDS;
    clearTimeout(this.timer);
    if (wait > 0) this.timer = setTimeout(() => this.writeAddress(), wait);
    else this.writeAddress();
  }

  writeAddress() {
    if (this.isAhead || !this.player.root.isConnected || location.pathname !== this.path) return;
    this.busyUntil += ADDRESS_MILLISECONDS;
    history.replaceState(history.state, "", `?${[this.address, ...keptParameters()].join("&")}`);
  }
}

const hosts = new WeakMap();

export async function mount(streamlit) {
  const { parentElement, data } = streamlit;
  const { page, batch, messages } = JSON.parse(new TextDecoder().decode(data));
  if (!hosts.has(parentElement)) hosts.set(parentElement, new Host(parentElement, page));
  const host = hosts.get(parentElement);
  host.streamlit = streamlit;
  const before = shortcuts.host;
  shortcuts.host = host;
  if (!isChanging() || !host.player.step) await host.open(batch);
  if (before && before !== host) before.player.handOver(host.player);
  if (host.player.step) host.player.tell(messages);
}
