export * from "./evidence.ts";
export * from "./local-sizes.ts";
export * from "./space.ts";
export * from "./trials.ts";
