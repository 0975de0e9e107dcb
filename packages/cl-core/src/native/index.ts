export { type Handle, loaderName, loadLoader } from "./api.ts";
export { flushNativeOutput, loadVendorLibrary } from "./c-library.ts";
export { findDevice, listPlatforms, type OpenDevice, openDevice, tryContext } from "./devices.ts";
export { binaryOf, buildProgram, releaseProgram } from "./program.ts";
