// Opens a homework file. The lessons' panels must be known before the host draws its first step.

export * from "./panels.js";
export * from "../offline-host.js";
