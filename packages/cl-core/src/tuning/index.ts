export * from "./space.ts";
export * from "./trials.ts";
