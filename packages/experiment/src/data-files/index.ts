export { type DataFile, fileOfBytes } from "./data-file.ts";
export * from "./heat.ts";
export * from "./names.ts";
export { arraysIn } from "./npz.ts";
export * from "./picture.ts";
export * from "./read.ts";
export * from "./write.ts";
export { toCsv } from "./write-csv.ts";
