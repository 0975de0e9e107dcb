export { adviceFor } from "./advice.ts";
export { modelAccess, modelDecision } from "./lanes.ts";
export { largerOf } from "./larger.ts";
export { type Line, linesOf, totalsOf } from "./lines.ts";
export { USUAL_MODEL, unitsOf } from "./requests.ts";
export { boundOf } from "./roofline.ts";
export * from "./text.ts";
