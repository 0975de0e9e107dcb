export * from "./encoding.ts";
export * from "./kinds.ts";
export * from "./other-files.ts";
export * from "./unwrap.ts";
