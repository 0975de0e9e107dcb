export * from "./baseline.ts";
export * from "./cases.ts";
export * from "./judge.ts";
