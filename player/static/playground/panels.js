import { Filmstrip } from "./filmstrip.js";
import { PointKey } from "./key.js";
import { LossCurves } from "./losses.js";
import { Surface } from "./surface.js";

export const PLAYGROUND_PANELS = { surface: Surface, filmstrip: Filmstrip, losses: LossCurves, key: PointKey };
