export { type Handle, loaderName, loadLoader } from "./api.ts";
export { flushNativeOutput, loadVendorLibrary } from "./c-library.ts";
export { listPlatforms, type OpenDevice, openDevice } from "./devices.ts";
export { binaryOf, buildProgram, releaseProgram } from "./program.ts";
