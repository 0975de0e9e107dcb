export * from "./agreement.ts";
export * from "./faults.ts";
