// Chooses the steps to fetch before the learner asks for them. A changed setting makes all of them
// useless, and the server has built each one. So it looks far ahead only for someone in a hurry.

// The server builds a block once for all who go through one run from the same place.
export const STEPS_A_BLOCK = 8;
const REACH = { reading: 2, hurrying: 9 };
const HURRIED_MILLISECONDS = 500;
const STEPS_IN_SCRUBBING_REACH = 160;

export class Lookout {
  landing = {};

  // `direction` is 1 for Next, -1 for Back, and 0 for a jump or a new run.
  notice(direction) {
    const now = performance.now();
    this.reach = direction && now - this.lastMove < HURRIED_MILLISECONDS ? REACH.hurrying : REACH.reading;
    // Someone who was stepping on will do so again. Someone who is trying out settings will not.
    this.willGoOn = !direction && this.direction > 0;
    Object.assign(this, { direction, lastMove: now });
  }

  placesAround({ chapter, index }, pace, isScrubbing) {
    const { direction, reach } = this;
    const places = chapter.steps.map(({ place }) => place);
    const between = (first, end) => places.slice(Math.max(0, first), end);
    const beyond = index + reach + 1;
    // Blocks are counted from the end of what was fetched on landing.
    if (!direction) this.landing = { chapter, beyond };
    const origin = this.landing.chapter === chapter ? this.landing.beyond : 0;
    const inBlocks = (at, round) => origin + round((at - origin) / STEPS_A_BLOCK) * STEPS_A_BLOCK;
    const first = direction < 0 ? inBlocks(index - reach, Math.floor) : index - 1;
    const near = between(first, direction > 0 ? inBlocks(beyond, Math.ceil) : beyond + (this.willGoOn ? STEPS_A_BLOCK : 0));
    const next = (beyond > places.length || pace !== "step") && chapter.after?.[pace];
    const stops = chapter.steps.filter(({ ends_stage }) => ends_stage && pace === "stage").map(({ place }) => place);
    const scrubbed = isScrubbing ? between(index - STEPS_IN_SCRUBBING_REACH, index + STEPS_IN_SCRUBBING_REACH) : [];
    return [...(pace === "step" ? near : []), next, ...stops, ...scrubbed];
  }
}
