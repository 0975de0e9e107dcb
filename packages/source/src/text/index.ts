export * from "./encoding.ts";
export * from "./kinds.ts";
export * from "./layout-edits.ts";
export * from "./other-files.ts";
export * from "./unwrap.ts";
