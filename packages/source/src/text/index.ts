export * from "./encoding.ts";
export * from "./kinds.ts";
