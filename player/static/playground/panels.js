export const PLAYGROUND_PANELS = {};
