export * from "./compare.ts";
export * from "./generate.ts";
export * from "./layout.ts";
export * from "./scalars.ts";
export * from "./stats.ts";
export * from "./timing.ts";
