export * from "./resolve.ts";
export * from "./scan.ts";
