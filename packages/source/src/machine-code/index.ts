export { diffCode } from "./diff.ts";
export { type ListedKernel, type Listing, product } from "./listing.ts";
export { occupancyOf } from "./occupancy.ts";
export { withOneKernel } from "./one-kernel.ts";
export { readAmdAssembly, readAmdMetadata } from "./readers/amd.ts";
export { readIntelDumps } from "./readers/intel.ts";
export { readLlvm } from "./readers/llvm.ts";
export {
  ptxModel,
  readPtx,
  readSass,
  withAssemblerReport,
  withKernelAttributes,
  withoutDebugLabels,
} from "./readers/nvidia.ts";
export { readObjdump, readPoclKernels } from "./readers/objdump.ts";
export { readSpirv } from "./readers/spirv.ts";
export { constantsFor, type FindLine, linesFor, spillsOf } from "./select.ts";
