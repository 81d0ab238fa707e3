// Keeps the scenes of one run, and asks for those that it does not have yet.
// A place is a query string such as "round=2&stage=splits&node=L"; only Python reads it.

import { STEPS_A_BLOCK } from "./ahead.js";

export class Library {
  constructor(request) {
    this.request = request;
    this.chapters = new Map();
    this.chapterAt = new Map();
    this.found = new Map();
    this.pending = new Map();
  }

  // Files a batch, and returns the step that it was asked for.
  add({ content: batch, index: asked, focused }, known) {
    const chapter = batch.chapter ? this.chapterOf(batch.chapter) : known;
    if (Number.isInteger(batch.model)) {
      chapter.model ??= batch.panels[batch.model];
      batch.panels[batch.model] = chapter.model;
    }
    Object.assign(chapter.rowPaths, batch.row_paths);
    const steps = batch.scenes.map((scene, offset) => {
      const index = batch.first + offset;
      const panels = scene.panels.map((number) => batch.panels[number]);
      const step = { chapter, index, scene: { ...scene, panels } };
      const place = chapter.steps[index].place;
      if (!focused && !this.found.has(place)) this.found.set(place, step);
      return step;
    });
    return steps[asked - batch.first];
  }

  chapterOf(outline) {
    if (!this.chapters.has(outline.id)) {
      const chapter = { ...outline, rowPaths: {} };
      this.chapters.set(outline.id, chapter);
      for (const { place } of outline.steps) this.chapterAt.set(place, chapter);
    }
    return this.chapters.get(outline.id);
  }

  find(place) {
    return this.found.get(place);
  }

  // A step that the learner is waiting for comes alone. `ahead` counts those of a batch to come.
  async load(place, ahead = 0) {
    if (this.found.has(place)) return this.found.get(place);
    if (!this.pending.has(place)) {
      // A chapter's outline and its tree need to travel only once.
      const chapter = this.chapterAt.get(place);
      const known = chapter && (chapter.model ? "model" : "outline");
      const arrival = this.request(place, ahead, known).then((batch) => this.found.set(place, this.add(batch, chapter)));
      this.pending.set(place, arrival);
    }
    try {
      await this.pending.get(place);
    } finally {
      this.pending.delete(place);
    }
    return this.found.get(place);
  }

  // Loads the places in their order. A newer wish list takes over after the batch that is on its way.
  async readAhead(places) {
    this.wishes = places;
    if (this.isReading) return;
    this.isReading = true;
    const lacking = () => this.wishes.find((place) => !this.found.has(place));
    for (let place = lacking(); place; place = lacking()) {
      // A failure here is met again, and shown, when the learner really goes there.
      await this.load(place, this.wishedFrom(place)).catch(() => this.rest());
    }
    this.isReading = false;
  }

  // How many steps in a row are worth fetching from this place on.
  wishedFrom(first) {
    const places = this.chapterAt.get(first)?.steps.map(({ place }) => place);
    if (!places) return STEPS_A_BLOCK;
    const onward = places.slice(places.indexOf(first));
    const end = onward.findIndex((place) => !this.wishes.includes(place));
    return (end < 0 ? onward : onward.slice(0, end)).findLastIndex((place) => !this.found.has(place)) + 1;
  }

  rest() {
    this.wishes = [];
  }
}
