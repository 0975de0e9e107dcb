export { clangInput, withoutMarkers } from "./clang-input.ts";
export * from "./driver-macros.ts";
export { type Place, SourceMap } from "./source-map.ts";
export { Tree } from "./tree.ts";
export { SCALAR_BYTES, Unsupported } from "./types.ts";
