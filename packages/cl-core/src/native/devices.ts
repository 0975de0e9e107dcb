import type { Device } from "@clplay/protocol";
import type { DeviceAddress, DeviceFacts } from "../driver.ts";
import { attempt, call, create, type Handle, words } from "./api.ts";
import { asEntries, asNumber, asSizes, asText, listHandles, query, unlessRefused } from "./info.ts";

const PLATFORM = { VERSION: 0x0901, NAME: 0x0902, ICD_SUFFIX: 0x0920 };
const DEVICE = {
  TYPE: 0x1000,
  MAX_COMPUTE_UNITS: 0x1002,
  MAX_WORK_GROUP_SIZE: 0x1004,
  MAX_WORK_ITEM_SIZES: 0x1005,
  ADDRESS_BITS: 0x100d,
  MAX_MEM_ALLOC_SIZE: 0x1010,
  IMAGE_SUPPORT: 0x1016,
  GLOBAL_MEM_SIZE: 0x101f,
  MAX_CONSTANT_BUFFER_SIZE: 0x1020,
  LOCAL_MEM_SIZE: 0x1023,
  NAME: 0x102b,
  VENDOR: 0x102c,
  DRIVER_VERSION: 0x102d,
  PROFILE: 0x102e,
  VERSION: 0x102f,
  EXTENSIONS: 0x1030,
  OPENCL_C_VERSION: 0x103d,
  IL_VERSION: 0x105b,
  NON_UNIFORM_WORK_GROUP_SUPPORT: 0x1065,
  OPENCL_C_ALL_VERSIONS: 0x1066,
  OPENCL_C_FEATURES: 0x106f,
};
const TYPE = { CPU: 2, GPU: 4, ACCELERATOR: 8, ALL: 0xffffffff };
const CONTEXT_PLATFORM = 0x1084;
const NAME_VERSION_BYTES = 68;

/** A device with its context, which is made once: the first build on a new context is the slow one. */
export interface OpenDevice {
  platform: Handle;
  handle: Handle;
  context: Handle;
}

const platforms = () => unlessRefused(() => listHandles((...rest) => call("clGetPlatformIDs", ...rest))) ?? [];

const devicesOf = (platform: Handle) =>
  unlessRefused(() => listHandles((...rest) => call("clGetDeviceIDs", platform, TYPE.ALL, ...rest))) ?? [];

const platformText = (platform: Handle, name: number) =>
  unlessRefused(() => asText(query("clGetPlatformInfo", platform, name)).trim()) ?? "";

function typeOf(bits: number, platformName: string): Device["type"] {
  // Oclgrind claims to be every type at once.
  if (platformName === "Oclgrind") return "simulator";
  if (bits & TYPE.GPU) return "gpu";
  if (bits & TYPE.CPU) return "cpu";
  return bits & TYPE.ACCELERATOR ? "accelerator" : "other";
}

/** Before OpenCL 3.0 a device names only its highest language version, and takes the earlier ones too. */
function languageVersions(listed: Buffer[], highest: string): string[] {
  const unpack = (entry: Buffer) => `${entry.readUInt32LE() >>> 22}.${(entry.readUInt32LE() >>> 12) & 0x3ff}`;
  const top = /\d\.\d/.exec(highest)?.[0] ?? "1.2";
  const versions = listed.length > 0 ? listed.map(unpack) : ["1.1", "1.2", "2.0"].filter((version) => version <= top);
  // `-cl-std` has no value for 1.0.
  return [...new Set(versions)]
    .filter((version) => version !== "1.0")
    .sort()
    .map((version) => `CL${version}`);
}

function describe(platform: Handle, handle: Handle, address: DeviceAddress): DeviceFacts {
  const raw = (name: number) => unlessRefused(() => query("clGetDeviceInfo", handle, name)) ?? Buffer.alloc(0);
  const text = (name: number) => asText(raw(name)).trim();
  const number = (name: number) => unlessRefused(() => asNumber(query("clGetDeviceInfo", handle, name))) ?? 0;
  const platformName = platformText(platform, PLATFORM.NAME);
  const version = text(DEVICE.VERSION);
  const major = Number(/\d/.exec(version)?.[0]);
  const named = (name: number) => (major >= 3 ? asEntries(raw(name), NAME_VERSION_BYTES) : []);
  return {
    name: text(DEVICE.NAME),
    platform: platformName,
    type: typeOf(number(DEVICE.TYPE), platformName),
    ...address,
    suffix: platformText(platform, PLATFORM.ICD_SUFFIX),
    vendor: text(DEVICE.VENDOR),
    profile: text(DEVICE.PROFILE),
    platformVersion: platformText(platform, PLATFORM.VERSION),
    version,
    driverVersion: text(DEVICE.DRIVER_VERSION),
    languageVersions: languageVersions(named(DEVICE.OPENCL_C_ALL_VERSIONS), text(DEVICE.OPENCL_C_VERSION)),
    extensions: text(DEVICE.EXTENSIONS).split(/\s+/).filter(Boolean),
    features: named(DEVICE.OPENCL_C_FEATURES).map((entry) => asText(entry.subarray(4))),
    intermediateLanguages: text(DEVICE.IL_VERSION),
    addressBits: number(DEVICE.ADDRESS_BITS),
    computeUnits: number(DEVICE.MAX_COMPUTE_UNITS),
    maxWorkGroupSize: number(DEVICE.MAX_WORK_GROUP_SIZE),
    maxWorkItemSizes: asSizes(raw(DEVICE.MAX_WORK_ITEM_SIZES)),
    globalMemoryBytes: number(DEVICE.GLOBAL_MEM_SIZE),
    localMemoryBytes: number(DEVICE.LOCAL_MEM_SIZE),
    maxAllocationBytes: number(DEVICE.MAX_MEM_ALLOC_SIZE),
    maxConstantBytes: number(DEVICE.MAX_CONSTANT_BUFFER_SIZE),
    images: number(DEVICE.IMAGE_SUPPORT) !== 0,
    // Oclgrind says that it is OpenCL 1.2, and runs them under -cl-std=CL2.0.
    nonUniformGroups:
      platformName === "Oclgrind" || major === 2 || (major >= 3 && number(DEVICE.NON_UNIFORM_WORK_GROUP_SUPPORT) !== 0),
  };
}

export function listPlatforms(): { name: string; devices: DeviceFacts[] }[] {
  return platforms().map((platform, platformIndex) => ({
    name: platformText(platform, PLATFORM.NAME),
    devices: devicesOf(platform).map((handle, deviceIndex) =>
      describe(platform, handle, { platformIndex, deviceIndex }),
    ),
  }));
}

const opened = new Map<string, OpenDevice>();

const keyOf = ({ platformIndex, deviceIndex }: DeviceAddress) => `${platformIndex}:${deviceIndex}`;

export function findDevice({ platformIndex, deviceIndex }: DeviceAddress): Omit<OpenDevice, "context"> {
  const platform = platforms()[platformIndex];
  const handle = platform && devicesOf(platform)[deviceIndex];
  if (!platform || !handle) throw new Error("The driver no longer lists this device. Rescan the devices.");
  return { platform, handle };
}

export function openDevice(address: DeviceAddress): OpenDevice {
  const known = opened.get(keyOf(address));
  if (known) return known;
  const { platform, handle } = findDevice(address);
  const context = create("clCreateContext", words(CONTEXT_PLATFORM, platform, 0), 1, words(handle), null, null);
  const device = { platform, handle, context };
  opened.set(keyOf(address), device);
  return device;
}

/** Throws unless the device makes a context. Only the process's first is kept: each takes much of a GPU's memory. */
export function tryContext(address: DeviceAddress): void {
  const isKept = opened.size === 0 || opened.has(keyOf(address));
  const { context } = openDevice(address);
  if (isKept) return;
  opened.delete(keyOf(address));
  attempt("clReleaseContext", context);
}
