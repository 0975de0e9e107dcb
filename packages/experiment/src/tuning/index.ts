export * from "./advice.ts";
export * from "./evidence.ts";
export * from "./header.ts";
export * from "./lattice.ts";
export * from "./local-sizes.ts";
export * from "./search.ts";
export * from "./space.ts";
export * from "./trials.ts";
