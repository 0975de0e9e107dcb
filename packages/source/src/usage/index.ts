export { constantIn, times, valueOfSum } from "./sums.ts";
export { usageInText } from "./text.ts";
export { usageInTree } from "./tracer.ts";
export * from "./usage.ts";
