export * from "./agreement.ts";
export * from "./comparisons.ts";
export * from "./describe.ts";
export * from "./faults.ts";
export * from "./verdict.ts";
export * from "./watching.ts";
