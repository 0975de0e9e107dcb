export { diagnose } from "./diagnose.ts";
export { addHints } from "./hints/add-hints.ts";
export { type KernelResources, kernelResources } from "./log/kernel-resources.ts";
export { OCLGRIND_CHECKS } from "./oclgrind/faults.ts";
export { OclgrindReports } from "./oclgrind/reports.ts";
export type { Sources } from "./places/sources.ts";
