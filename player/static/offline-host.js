// Joins the player to an exported file: scenes from the file itself, the place after the address's #.

import { openArchive } from "./archive.js";
import { Player } from "./player.js";
import { fill } from "./templates.js";

const ADDRESS_MILLISECONDS = 330;

// Formulas are measured when they are drawn, so their fonts must be there first.
const fonts = Promise.allSettled([...document.fonts].map((font) => font.load()));
const { root, resolve } = await openArchive(document.getElementById("archive").textContent);
await fonts;

const views = new Map(Object.entries(root.views));
const aliases = new Map(Object.entries(root.aliases));
const viewAt = (place) => views.get(aliases.get(place) ?? place);

function batchAt(place) {
  const [number, index, stored] = viewAt(place);
  const { chapter, row_paths } = resolve(root.chapters[number]);
  const scene = resolve(stored);
  const here = chapter.steps[index].place;
  // A button whose view is not in the file is left out.
  const { cursor } = scene;
  const values = { ...scene.values };
  for (const [name, column] of Object.entries(cursor?.columns ?? {})) values[name] = column[cursor.start];
  const actions = scene.actions.filter(({ focus }) => views.has(`${here}&${fill(focus, values)}`));
  const scenes = [{ ...scene, actions, panels: scene.panels.map((_, at) => at) }];
  const content = { chapter, row_paths, first: index, scenes, panels: scene.panels };
  return { link: "", language: document.documentElement.lang, table: "", asked: place, index, focused: place !== here && !aliases.has(place), content };
}

let timer;
const host = {
  async request(_, place) {
    if (viewAt(place)) return batchAt(place);
    const isClick = place.startsWith(`${player.step.chapter.steps[player.step.index].place}&`);
    throw { expected: true, reason: root.wording[isClick ? "no_view" : "no_step"] };
  },
  act: () => player.tell([root.wording.no_view]),
  // The file has no other page to lead to.
  help: async () => ({ ...root.help, pitfalls: null }),
  onStep(link) {
    clearTimeout(timer);
    timer = setTimeout(() => history.replaceState(null, "", `#${link.slice(1)}`), ADDRESS_MILLISECONDS);
  },
};

const main = document.querySelector("main");
main.replaceChildren();
const player = new Player(main, host);
player.root.dataset.page = main.dataset.page;
const asked = () => location.hash.slice(1);
player.open(batchAt(viewAt(asked()) ? asked() : views.keys().next().value));
addEventListener("hashchange", () => player.jump(asked()));
