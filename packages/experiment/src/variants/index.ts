export * from "./inputs.ts";
export * from "./settled.ts";
export type { Side } from "./slots.ts";
export * from "./speedup.ts";
export * from "./table.ts";
