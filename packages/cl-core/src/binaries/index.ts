export * from "./c-header.ts";
export * from "./cut-off.ts";
export * from "./format.ts";
export * from "./names.ts";
export * from "./pocl-files.ts";
