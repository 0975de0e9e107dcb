export * from "./picture.ts";
export * from "./read.ts";
export * from "./write.ts";
export { toCsv } from "./write-csv.ts";
