import * as z from "zod";
import type { DeviceHint } from "./document/setup.ts";

export const deviceSchema = z.object({
  id: z.string(),
  name: z.string(),
  platform: z.string(),
  type: z.enum(["gpu", "cpu", "accelerator", "simulator", "other"]),
  /** The name of the driver that provides it, such as `pocl.icd`. */
  driver: z.string(),
  /** The platform's place among its driver's, and the device's place in its platform. */
  platformIndex: z.int(),
  deviceIndex: z.int(),
  suffix: z.string(),
  vendor: z.string(),
  profile: z.string(),
  platformVersion: z.string(),
  version: z.string(),
  driverVersion: z.string(),
  /** The values that `-cl-std` takes, such as `CL1.2`. */
  languageVersions: z.array(z.string()),
  extensions: z.array(z.string()),
  features: z.array(z.string()),
  intermediateLanguages: z.string(),
  addressBits: z.int(),
  computeUnits: z.int(),
  maxWorkGroupSize: z.number(),
  maxWorkItemSizes: z.array(z.number()),
  globalMemoryBytes: z.number(),
  localMemoryBytes: z.number(),
  maxAllocationBytes: z.number(),
  maxConstantBytes: z.number(),
  images: z.boolean(),
  nonUniformGroups: z.boolean(),
  /** Set once it has failed to make a context. It still tells its capabilities. */
  unusable: z.literal(true).optional(),
});
export type Device = z.infer<typeof deviceSchema>;

export const driverProblemSchema = z.object({
  driver: z.string(),
  kind: z.enum([
    "noLoader",
    "noDriver",
    "badIcdFile",
    "missingLibrary",
    "loadFailed",
    "libstdc++",
    "crashed",
    "hung",
    "noPlatform",
    "noDevices",
    "noContext",
    "temporaryFolder",
  ]),
  message: z.string(),
  fix: z.string(),
  /** There is nothing to do, because clplay got round the problem. */
  mended: z.boolean().optional(),
});
export type DriverProblem = z.infer<typeof driverProblemSchema>;

export const deviceListSchema = z.object({ devices: z.array(deviceSchema), problems: z.array(driverProblemSchema) });
export type DeviceList = z.infer<typeof deviceListSchema>;

export const usableAmong = (devices: Device[]) => devices.filter(({ unusable }) => !unusable);

const bestOf = (devices: Device[]) =>
  devices.find(({ type }) => type === "gpu") ?? devices.find(({ type }) => type !== "simulator") ?? devices[0];

const defaultDevice = (devices: Device[]) => bestOf(usableAmong(devices)) ?? bestOf(devices);

export const hintFor = ({ platform, name }: Device): DeviceHint => ({ platform, name });

export const describeHint = ({ platform, name }: DeviceHint) =>
  name && platform ? `${name} (${platform})` : (name ?? platform ?? "any device");

export const matchesHint = (device: Device, { platform, name }: DeviceHint) =>
  (platform === undefined || platform === device.platform) && (name === undefined || name === device.name);

/** The device that a document names, else one of the same platform, else the default. */
export function deviceForHint(devices: Device[], hint: DeviceHint = {}): Device | undefined {
  return (
    defaultDevice(devices.filter((device) => matchesHint(device, hint))) ??
    bestOf(usableAmong(devices).filter(({ platform }) => platform === hint.platform)) ??
    defaultDevice(devices)
  );
}

/** Groups devices by platform. Two platforms can have one name, so the driver tells them apart. */
export function byPlatform(devices: Device[]): [Device, ...Device[]][] {
  const groups = new Map<string, [Device, ...Device[]]>();
  for (const device of devices) {
    const key = `${device.platformIndex} ${device.driver}`;
    if (!groups.get(key)?.push(device)) groups.set(key, [device]);
  }
  return [...groups.values()];
}
