export * from "./comments.ts";
export * from "./encoding.ts";
export * from "./kinds.ts";
