export * from "./named.ts";
export * from "./resolve.ts";
export * from "./scan.ts";
