export { diagnose } from "./diagnose.ts";
export { addHints } from "./hints/add-hints.ts";
export { assemblerReports, type KernelResources, kernelResources } from "./log/kernel-resources.ts";
export { OCLGRIND_CHECKS } from "./oclgrind/faults.ts";
export { OclgrindReports } from "./oclgrind/reports.ts";
export { lineFinder } from "./places/line-finder.ts";
export type { Sources } from "./places/sources.ts";
