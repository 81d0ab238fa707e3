// What the Share control holds. The link is made here, because only the player knows the step.

import { button, html } from "./dom.js";
import { copyFrom, download, fileName } from "./saving/files.js";
import { shortcuts } from "./shortcut.js";

const THIS_COMPUTER = /^(localhost|127\.[\d.]+|\[::1\])$/;

function linkPart({ words, is_private }, host) {
  const field = html("textarea", { readonly: "", rows: 3, "aria-label": words.link, onclick: () => field.select() });
  const embedded = html("input", { type: "checkbox", onchange: write });
  const copy = button("", {
    class: "main",
    onclick() {
      if (copyFrom(field)) copy.textContent = words.copied;
    },
  });
  const asFrame = html("input", { type: "checkbox", onchange: write });

  function write() {
    const language = new URLSearchParams(location.search).has("lang") && `lang=${host.player.root.lang}`;
    const query = [host.address, language, embedded.checked && "embed=true"].filter(Boolean).join("&");
    const src = `${location.origin}${location.pathname}?${query}`;
    asFrame.disabled = !embedded.checked;
    const frame = html("iframe", { src, title: "Boostscope", width: "100%", height: 680, style: "border:0" });
    field.value = embedded.checked && asFrame.checked ? frame.outerHTML : src;
    copy.textContent = words.copy;
  }
  write();
  const watcher = new MutationObserver(() => (field.isConnected ? write() : watcher.disconnect()));
  watcher.observe(host.player.root, { attributeFilter: ["data-step"] });

  const notes = [is_private && words.needs_file, THIS_COMPUTER.test(location.hostname) && words.this_computer];
  const options = html("div", {}, html("label", {}, embedded, words.embed), html("label", {}, asFrame, words.frame));
  return [html("h2", {}, words.link), field, html("div", { class: "choice" }, options, copy), ...notes.filter(Boolean).map((note) => html("p", {}, note))];
}

function filePart(kind, { words, title, endings }, host) {
  const { player } = host;
  const status = html("p", { role: "status" });
  async function onclick() {
    if (save.ariaDisabled) return;
    save.ariaDisabled = true;
    status.textContent = words.preparing;
    try {
      const response = await fetch(new URL(`../files/${kind}?${host.address}&lang=${player.root.lang}`, import.meta.url));
      if (response.ok) download(fileName(title, endings[kind]), await response.blob());
      status.textContent = response.ok ? "" : await response.text();
    } catch {
      status.textContent = player.step.chapter.labels.offline;
    }
    save.ariaDisabled = null;
  }
  const name = words[`${kind}.name`];
  const save = button(words.save, { "aria-label": `${words.save}: ${name}`, onclick });
  return html("div", { class: "choice file" }, html("div", {}, html("b", {}, name), html("p", {}, words[`${kind}.about`]), status), save);
}

export function mount({ parentElement, data }) {
  const { host } = shortcuts;
  const key = JSON.stringify(data);
  if (!host?.player.step || parentElement.querySelector(".share")?.key === key) return;
  const files = Object.keys(data.endings).map((kind) => filePart(kind, data, host));
  parentElement.querySelector(".share")?.remove();
  parentElement.append(Object.assign(html("div", { class: "share" }, linkPart(data, host), files), { key }));
}
