export * from "./notes.ts";
export { type Leaf, leavesOf, MOST_LEAVES, partsOf, shapeOf } from "./shapes.ts";
