import { Matrix } from "./matrix.js";
import { SpreadTree } from "./spread-tree.js";

export const MODEL_PANELS = { matrix: Matrix, "spread-tree": SpreadTree };
