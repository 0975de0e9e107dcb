export { type ExportedRun, type Outline, outlineOf } from "./outline.ts";
export type { ExportedCode } from "./recipe.ts";
export { type SourceTree, sourceTree } from "./source-tree.ts";
