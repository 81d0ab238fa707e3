// Joins the player to a Streamlit page: scenes over HTTP, the place in the address bar.

import { AddressBar, withKeptParameters } from "./address-bar.js";
import { html } from "./dom.js";
import { Player } from "./player.js";
import { isOffline, rereadAddress } from "./reread-address.js";
import { shortcuts } from "./shortcut.js";

const PAUSE_MILLISECONDS = 150;
const PAGE_MARGIN = 9;
const STYLE_SHEETS = [
  "katex/katex.min.css",
  "player.css",
  "controls.css",
  "panels.css",
  "phone.css",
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

const WIDGET = ":is(button, input, select, textarea, label):not(.boostscope *, .headline *)";
const PAGE_LINK = ".st-key-navigation a";

async function request({ page, player }, link, place, headers, language = player.root.lang) {
  const response = await fetch(here(`../scenes/${page}?${link}&${place}&lang=${language}`), { headers }).catch(() => null);
  if (response?.status === 200) return response.json();
  // The server no longer has the visitor's file, so the page must ask for it.
  if (response?.status === 410) rereadAddress();
  throw { expected: true, reason: [400, 410].includes(response?.status) ? await response.text() : undefined };
}

// Where a request leads, if it is for another page.
export function destination(request) {
  const { do: action, page, query } = Object.fromEntries(new URLSearchParams(request));
  return action === "visit" && here(`../../${page.replace("walkthrough", "")}${withKeptParameters(query)}`);
}

// A rerun costs the server more than a dozen steps do. So Streamlit hears of the place, and of the
// settings in view, only when the learner turns to one of its widgets.
class Host {
  constructor(parent, page) {
    this.page = page;
    this.player = new Player(parent, this);
    this.addressBar = new AddressBar(this.player);
    const { root, signal } = this.player;
    root.dataset.page = page;
    for (const turning of ["pointerover", "focusin", "keydown", "click"]) {
      document.addEventListener(turning, (event) => root.isConnected && this.onTurning(event), { capture: true, signal });
    }
    addEventListener("popstate", ({ isTrusted }) => isTrusted && Object.assign(this, { heard: null }), { signal });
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
  }

  get address() {
    return this.addressBar.query;
  }

  // Whether the player has gone on to settings that Streamlit has not heard of.
  get isAhead() {
    return Boolean(this.heard) && this.heard !== this.player.link;
  }

  request(link, place, ahead, known) {
    return request(this, link, place, { ...(ahead && { ahead }), ...(known && { known }) });
  }

  async help() {
    return (await fetch(here(`../help?lang=${this.player.root.lang}`))).json();
  }

  onStep(link) {
    this.addressBar.show(link);
  }

  // Streamlit only names a run that it takes the player to have already.
  async open(batch) {
    const { player } = this;
    if (this.isAhead && batch.link === this.heard) return;
    // A widget may have acted on the run while a setting was still on its way here.
    const overtaken = this.isAhead && batch.table === player.table && this.unheard;
    this.heard = batch.link;
    this.unheard = null;
    this.latest = batch;
    if (player.has(batch)) return;
    const whole = batch.content ? batch : await request(this, batch.link, batch.asked, {}, batch.language).catch(() => null);
    if (!whole || this.latest !== batch) return;
    player.open(whole);
    if (overtaken) shortcuts.headline.send(overtaken);
  }

  // A finger rests on a button for longer than the answer takes, so the request leaves on the press.
  foresee(typed) {
    if (this.player.step && this.player.root.isConnected) this.answerTo(typed).catch(() => (this.asked = null));
  }

  answerTo(values) {
    const { link, place, root } = this.player;
    const typed = new URLSearchParams(values);
    const question = [link, place, root.lang, typed].join(" ");
    if (this.asked?.question !== question) this.asked = { question, answer: request(this, link, place, { typed }) };
    return this.asked.answer;
  }

  // Draws the run with the typed settings, or says why not. Gives the fields as they then stand.
  async change(typed, isWanted) {
    const { player } = this;
    const { link } = player;
    const answer = player.waitFor(this.answerTo(typed));
    this.asked = null;
    const { batch, messages, ...rest } = await answer.catch(({ reason }) => ({ messages: [reason ?? player.step.chapter.labels.offline] }));
    if (!isWanted() || !player.root.isConnected) return undefined;
    if (player.link !== link) return this.change(typed, isWanted);
    if (batch && !player.has(batch)) {
      this.addressBar.beforeChange();
      this.changed = { link: batch.link, run: rest.run };
      this.unheard = { ...this.unheard, ...typed };
      player.open(batch);
    }
    player.tell(messages);
    clearTimeout(this.pause);
    if (rest.widgets_follow) this.pause = setTimeout(() => this.tellRun(), PAUSE_MILLISECONDS);
    return rest.fields;
  }

  onTurning(event) {
    const link = event.target.closest?.(PAGE_LINK);
    if (link && this.changed && this.changed.link === this.player.link) {
      // Each link takes the run along, and Streamlit's may still have the old one.
      const imported = link.search.match(/(?<=[?&])(model|columns|upto)=[^&]*/g) ?? [];
      link.search = withKeptParameters([this.changed.run, ...imported].join("&"));
      if (event.type !== "click") return;
      event.stopPropagation();
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      this.visit(link.href);
    } else if (event.target.closest?.(WIDGET) && this.player.step) {
      this.tellRun();
      this.tellPlace();
    }
  }

  get whereabouts() {
    return `data=${this.player.table}&${this.player.place}`;
  }

  tellPlace() {
    if (this.reported === this.whereabouts || isOffline()) return;
    this.reported = this.whereabouts;
    this.streamlit.setStateValue("place", this.reported);
  }

  tellRun() {
    if (!this.isAhead || !this.player.root.isConnected) return;
    Object.assign(this, { heard: this.player.link, unheard: null });
    this.addressBar.write();
    rereadAddress();
  }

  act(request) {
    const address = destination(request);
    if (address) return this.visit(address);
    this.tellRun();
    this.streamlit.setTriggerValue("act", { request, place: this.whereabouts });
  }

  visit(address) {
    this.heard = null;
    this.addressBar.push(address);
    rereadAddress();
  }
}

const hosts = new WeakMap();

export async function mount(streamlit) {
  const { parentElement, data } = streamlit;
  const sent = new TextDecoder().decode(data);
  const { page, batch, messages } = JSON.parse(sent);
  if (!hosts.has(parentElement)) hosts.set(parentElement, new Host(parentElement, page));
  const [host, before] = [hosts.get(parentElement), shortcuts.host];
  host.streamlit = streamlit;
  // Streamlit also comes here with what it sent before, as when the theme changes.
  if (sent === host.sent) return;
  host.sent = sent;
  shortcuts.host = host;
  await host.open(batch);
  shortcuts.headline?.follow();
  if (before && before !== host) before.player.handOver(host.player);
  if (host.player.step) host.player.tell(messages);
}
