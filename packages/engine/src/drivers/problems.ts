import { basename } from "node:path";
import type { Device, DriverProblem } from "@clplay/protocol";
import type { Driver } from "../pool/driver.ts";

const onThisSystem = (advice: { linux: string; win32: string; darwin: string }) =>
  process.platform === "win32" || process.platform === "darwin" ? advice[process.platform] : advice.linux;

const INSTALL_DRIVER = onThisSystem({
  linux: "Install your GPU vendor's OpenCL driver or, for the CPU, PoCL: `sudo apt-get install pocl-opencl-icd`.",
  win32: "Install your GPU vendor's driver, or Intel's CPU runtime for OpenCL.",
  darwin: "OpenCL is part of macOS, but a virtual machine may have no device.",
});

const reinstall = ({ icdFile }: Driver) =>
  icdFile
    ? `Reinstall or update that driver. If you have removed it, delete ${icdFile} too.`
    : "Reinstall or update that driver.";

/** A process keeps the variables and the groups that it started with. */
const restart = (when: string) => `Restart clplay ${when}: scanning again is not enough.`;

function deviceAdvice(platform: string): string {
  if (/rusticl/i.test(platform))
    return `rusticl shows only the devices that RUSTICL_ENABLE names: try RUSTICL_ENABLE=radeonsi, iris or, for the CPU, llvmpipe. ${restart("with the variable set")}`;
  if (/clover/i.test(platform))
    return "Clover serves only some older AMD and NVIDIA GPUs. Without one, there is nothing to mend.";
  if (/nvidia/i.test(platform))
    return `Check that \`nvidia-smi\` lists the GPU, and that CUDA_VISIBLE_DEVICES does not hide it. ${restart("if you change the variable")}`;
  return `Check that the hardware is present and that you may use it: GPUs often need you in the \`render\` and \`video\` groups. ${restart("from a new login if you join one")}`;
}

/** Each way in which a device can be missing, with what to do about it. */
export const problems = {
  noLoader: (reason: string): DriverProblem => ({
    driver: "loader",
    kind: "noLoader",
    message: `The OpenCL loader could not be loaded: ${reason}`,
    fix: onThisSystem({
      linux: "Install it: `sudo apt-get install ocl-icd-libopencl1`.",
      win32: INSTALL_DRIVER,
      darwin: INSTALL_DRIVER,
    }),
  }),
  noDriver: (vendors: string): DriverProblem => ({
    driver: "loader",
    kind: "noDriver",
    message: `No OpenCL driver is registered: there is no .icd file in ${vendors}, and the loader finds none by itself.`,
    fix: INSTALL_DRIVER,
  }),
  badIcdFile: (file: string, reason: string): DriverProblem => ({
    driver: basename(file),
    kind: "badIcdFile",
    message: `${file} names no library: ${reason}.`,
    fix: "An ICD file holds one line, the path of the driver's library. Reinstall that driver, or delete the file.",
  }),
  flawedIcdFile: ({ name, icdFile, icdFlaw, library }: Driver): DriverProblem => ({
    driver: name,
    kind: "badIcdFile",
    message: `${icdFile} has ${icdFlaw}. Loaders refuse that, so other programs lack this driver, though clplay can use it.`,
    fix: `Save the file with nothing but ${library} and a line feed (LF).`,
  }),
  missingLibrary: (driver: Driver): DriverProblem => ({
    driver: driver.name,
    kind: "missingLibrary",
    message: `Its library ${driver.library} is missing.`,
    fix: reinstall(driver),
  }),
  loadFailed: (driver: Driver, reason: string): DriverProblem => ({
    driver: driver.name,
    kind: "loadFailed",
    message: `${driver.library ? `Its library ${driver.library}` : "It"} will not load: ${reason}`,
    fix: `\`ldd\` on the library lists what it needs. ${reinstall(driver)}`,
  }),
  libstdcxx: (driver: Driver, reason: string): DriverProblem => ({
    driver: driver.name,
    kind: "libstdc++",
    message: `It needs a newer libstdc++ than the one that Node has loaded, so it can work in other programs and fail under Node: ${reason}`,
    fix: driver.preload
      ? `Nothing to do: clplay starts this driver with LD_PRELOAD=${driver.preload}.`
      : `Start clplay with LD_PRELOAD set to the libstdc++.so.6 that came with the driver. ${restart("if it is running")}`,
    mended: driver.preload !== undefined,
  }),
  lost: (driver: Driver, kind: "crashed" | "hung", message: string): DriverProblem => ({
    driver: driver.name,
    kind,
    message,
    fix: `Other OpenCL programs are likely to ${kind === "hung" ? "hang" : "crash"} too. ${reinstall(driver)}`,
  }),
  temporaryFolder: (message: string): DriverProblem => ({
    driver: "temporary folder",
    kind: "temporaryFolder",
    message,
    fix: "The drivers need it for their files, so none can be asked until then.",
  }),
  noPlatform: (driver: Driver): DriverProblem => ({
    driver: driver.name,
    kind: "noPlatform",
    message:
      "It offers no OpenCL platform. Most drivers do that when their hardware or their kernel module is missing.",
    fix: driver.library ? deviceAdvice(driver.library) : INSTALL_DRIVER,
  }),
  noDevices: (driver: Driver, platform: string): DriverProblem => ({
    driver: driver.name,
    kind: "noDevices",
    message: `The platform ${platform} has no devices.`,
    fix: deviceAdvice(platform),
  }),
  noContext: (driver: Driver, { name }: Device, reason: string): DriverProblem => ({
    driver: driver.name,
    kind: "noContext",
    message: `${name} is listed, but makes no context, so nothing can be built or run on it: ${reason}`,
    fix: `Check that no other program holds the device or its memory, and that you may use it. After a driver's update, restart the machine. ${reinstall(driver)}`,
  }),
};
