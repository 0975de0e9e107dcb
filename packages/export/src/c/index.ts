export { type ExportedRun, hostProgram } from "./host-program.ts";
export { type SourceTree, sourceTree } from "./source-tree.ts";
export type { ExportedCode } from "./sources.ts";
