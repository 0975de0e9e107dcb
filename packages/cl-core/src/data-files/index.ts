export { toCsv } from "./csv.ts";
export * from "./picture.ts";
export * from "./read.ts";
export * from "./write.ts";
