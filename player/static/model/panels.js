export const MODEL_PANELS = {};
