// The player: knows which step is on screen and how to get to another.
// It holds no boosting arithmetic and no wording. Both arrive in the batches.

import { Lookout } from "./ahead.js";
import { Controls } from "./controls.js";
import { button, html } from "./dom.js";
import { Glossary } from "./help/glossary.js";
import { Presenter } from "./help/presenter.js";
import { onKey } from "./keyboard.js";
import { Library } from "./library.js";
import { Stage } from "./stage.js";

const MILLISECONDS_A_MOVE = { step: 3500, stage: 2500, tree: 700 };
const BREATH_MILLISECONDS = 40;
const WAIT_MILLISECONDS = 400;

export class Player {
  // The host has request(link, place, ahead, known) for a batch, onStep(link), act(request) and help().
  constructor(parent, host) {
    Object.assign(this, { host, pace: "step", playing: false, lookout: new Lookout(), lifetime: new AbortController() });
    // For listeners outside the player, which would otherwise keep it and its scenes for good.
    this.signal = this.lifetime.signal;
    this.stage = new Stage(this);
    this.controls = new Controls(this);
    this.alert = html("div", { class: "alert", role: "alert" });
    const { stage, controls } = this;
    const light = ({ target }) => this.step && stage.light(target.closest("[data-row], [data-node]")?.dataset ?? {});
    this.root = html(
      "div",
      {
        class: "boostscope",
        "data-testid": "player",
        tabindex: -1,
        onclick: (event) => this.onClick(event),
        onmousedown: (event) => this.onMouseDown(event),
        onpointerover: light,
        onfocusin: light,
      },
      html("div", { class: "card story" }, html("div", { class: "top" }, controls.stages, stage.actions), stage.sentence, stage.story),
      stage.panels,
      controls.bar,
      stage.dialog,
      this.alert,
    );
    this.glossary = new Glossary(this);
    this.presenter = new Presenter(this);
    controls.bar.append(this.presenter.bar);
    parent.append(this.root);
    document.addEventListener("keydown", (event) => this.root.isConnected && onKey(this, event), { signal: this.signal });
    new ResizeObserver(() => stage.redraw()).observe(stage.panels);
  }

  // Another page has taken this one's place. A teacher who was presenting goes on presenting.
  handOver(heir) {
    this.lifetime.abort();
    this.library?.rest();
    if (this.presenter.isOn && heir.step) heir.presenter.enter();
  }

  has({ link, language }) {
    return link === this.link && language === this.root.lang;
  }

  // Takes a batch of a new run. On the same table, the learner keeps their place.
  open(batch) {
    if (this.has(batch)) return;
    // Setting it restyles every element, even if it stays the same.
    if (this.root.lang !== batch.language) this.root.lang = batch.language;
    const sameTable = batch.table === this.table;
    this.library?.rest();
    this.library = new Library((...wish) => this.host.request(batch.link, ...wish));
    Object.assign(this, { link: batch.link, table: batch.table });
    this.lookout.notice(0);
    const step = this.library.add(batch);
    if (this.step && !sameTable) this.root.focus({ preventScroll: true });
    if (sameTable && batch.asked !== this.place) {
      this.arrival = this.go(this.place);
      return;
    }
    if (!sameTable) this.place = step.chapter.steps[step.index].place;
    this.ticket = null;
    this.stage.keepUnchanged(step.scene);
    this.draw(step);
  }

  // `place` is where the learner asked to be. It outlives settings under which it does not exist.
  async go(place, focus = "") {
    const key = focus ? `${place}&${focus}` : place;
    const ticket = Symbol();
    Object.assign(this, { ticket, place });
    try {
      const step = this.library.find(key) ?? (await this.waitFor(this.library.load(key)));
      if (this.ticket !== ticket) return;
      this.ticket = null;
      // The learner may have left for another page meanwhile.
      if (this.root.isConnected) this.draw(step);
    } catch (error) {
      if (this.ticket !== ticket) return;
      this.ticket = null;
      this.place = this.step.chapter.steps[this.step.index].place;
      this.setPlaying(false);
      if (!error.expected) throw error;
      this.tell([error.reason ?? this.step.chapter.labels.offline]);
    }
  }

  // On a large table an answer can take seconds. A bar shows that it is on its way.
  waitFor(answer) {
    const bar = html("div", { class: "waiting-bar" });
    const timer = setTimeout(() => this.root.append(bar), WAIT_MILLISECONDS);
    return answer.finally(() => {
      clearTimeout(timer);
      bar.remove();
    });
  }

  draw(step) {
    this.step = step;
    this.alert.replaceChildren();
    const { chapter, index } = step;
    const { stage, node, name, place } = chapter.steps[index];
    Object.assign(this.root.dataset, { round: chapter.round, class: chapter.class_number, stage, path: node, name, step: index + 1 });
    // After the attributes, because a page's style sheet may arrange the panels by them.
    this.controls.show(step);
    this.stage.show(step);
    this.host.onStep(`${this.link}&${place}`);
    this.readAhead();
  }

  async tell(messages) {
    if (!messages.length) return;
    // Drawing a step clears the message, so it waits for one that is on its way.
    if (this.ticket) await this.arrival;
    // A request that was refused leads nowhere.
    else this.place = this.step.chapter.steps[this.step.index].place;
    const close = button(this.step.chapter.labels.close, { onclick: () => this.alert.replaceChildren() });
    this.alert.replaceChildren(html("div", {}, messages.map((message) => html("p", {}, message))), close);
  }

  readAhead() {
    const { library, lookout, step, pace } = this;
    const next = this.neighbour(1);
    const around = lookout.placesAround(step, pace, this.controls.scrubber.matches(":hover, :focus"));
    library.readAhead([pace !== "step" && next, ...around, this.neighbour(-1)].filter(Boolean));
    clearTimeout(this.breath);
    this.breath = setTimeout(() => this.stage.prepare(library.find(next)), BREATH_MILLISECONDS);
  }

  // The place one move away at the current pace, if there is one.
  neighbour(direction) {
    const { chapter, index } = this.step;
    const last = chapter.steps.length - 1;
    for (let at = index + direction; at >= 0 && at <= last; at += direction) {
      const stops = { step: true, stage: chapter.steps[at].ends_stage, tree: at === last };
      if (stops[this.pace] || (at === 0 && !chapter.before)) return chapter.steps[at].place;
    }
    return direction > 0 ? chapter.after?.[this.pace] : chapter.before;
  }

  // Moves queue up, so a click made while a batch is on its way still counts.
  move(direction) {
    this.lookout.notice(direction);
    const makeMove = () => {
      const place = this.neighbour(direction);
      this.arrival = place && this.go(place);
      return this.arrival;
    };
    if (this.ticket) this.arrival = Promise.resolve(this.arrival).then(makeMove);
    else makeMove();
    if (this.playing) this.setPlaying(true);
  }

  jump(place) {
    this.lookout.notice(0);
    this.stage.dialog.close();
    this.arrival = this.go(place);
  }

  scrubTo(index) {
    this.jump(this.step.chapter.steps[index].place);
  }

  // Asks the page for something that changes the run, and then goes on from `place`.
  act(request, place = this.place) {
    this.stage.dialog.close();
    this.place = place;
    this.host.act(request);
  }

  focus(query) {
    this.go(this.step.chapter.steps[this.step.index].place, query);
  }

  setPace(pace) {
    this.pace = pace;
    this.controls.show(this.step);
    this.readAhead();
    this.root.focus({ preventScroll: true });
  }

  togglePlay() {
    this.setPlaying(!this.playing);
    if (this.playing) this.move(1);
  }

  setPlaying(playing) {
    clearTimeout(this.timer);
    this.playing = playing && Boolean(this.neighbour(1)) && this.root.isConnected;
    this.controls.showPlaying(this.playing);
    if (this.playing) this.timer = setTimeout(() => this.move(1), this.step.chapter.milliseconds_a_step ?? MILLISECONDS_A_MOVE[this.pace]);
  }

  onClick({ target }) {
    const { place, focus, act } = target.closest("[data-place], [data-focus], [data-act]")?.dataset ?? {};
    if (act) this.act(act, place);
    else if (focus) this.focus(focus);
    else if (place) this.jump(place);
  }

  // A click leaves the keyboard with the player, so that the space bar plays and does not re-click.
  onMouseDown(event) {
    if (!event.target.closest("button, svg") || event.target.closest("dialog")) return;
    event.preventDefault();
    if (!event.target.closest(".draggable")) this.root.focus({ preventScroll: true });
  }
}
