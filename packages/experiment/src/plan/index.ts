export * from "./adapt.ts";
export * from "./buffers.ts";
export * from "./complete.ts";
export * from "./context.ts";
export { explainRefusal } from "./launch-rules.ts";
export * from "./launches.ts";
export * from "./parameters.ts";
export * from "./plan.ts";
