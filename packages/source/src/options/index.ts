export * from "./for-driver.ts";
export * from "./known.ts";
export * from "./parse.ts";
export * from "./split.ts";
export * from "./two-places.ts";
