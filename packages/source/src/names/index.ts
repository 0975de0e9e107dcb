export * from "./rename.ts";
export * from "./sightings.ts";
export * from "./words.ts";
