export { type Handle, loaderName, loadLoader } from "./api.ts";
export { flushNativeOutput, loadVendorLibrary } from "./c-library.ts";
export { type DeviceAddress, type DeviceFacts, listPlatforms, type OpenDevice, openDevice } from "./devices.ts";
export { binaryOf, buildProgram, type DriverBuild, type ProgramCode, releaseProgram } from "./program.ts";
