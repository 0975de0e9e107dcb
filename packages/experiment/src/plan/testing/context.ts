import type { Device, Kernel, Parameter } from "@clplay/protocol";
import { fileOfBytes } from "../../data-files/index.ts";
import { scopeOf } from "../../expression/index.ts";
import type { PlanContext } from "../context.ts";

export const DEVICE: Device = {
  id: "test",
  name: "Test device",
  platform: "Test platform",
  type: "gpu",
  driver: "test.icd",
  platformIndex: 0,
  deviceIndex: 0,
  suffix: "TEST",
  vendor: "Test",
  profile: "FULL_PROFILE",
  platformVersion: "OpenCL 3.0",
  version: "OpenCL 3.0",
  driverVersion: "1",
  languageVersions: ["CL1.2", "CL3.0"],
  extensions: [],
  features: [],
  intermediateLanguages: "",
  addressBits: 64,
  computeUnits: 4,
  maxWorkGroupSize: 256,
  maxWorkItemSizes: [256, 256, 64],
  globalMemoryBytes: 2 ** 26,
  localMemoryBytes: 2 ** 15,
  maxAllocationBytes: 2 ** 25,
  maxConstantBytes: 2 ** 16,
  images: true,
  nonUniformGroups: false,
};

/** Reads a declaration such as `global const float* x`, with the star on the type as drivers give it. */
function parameterOf(declaration: string): Parameter {
  const words = declaration.split(" ");
  const [type = "", name = ""] = words.slice(-2);
  const space = (["global", "constant", "local"] as const).find((word) => words.includes(word)) ?? "private";
  const access = (["read_only", "write_only"] as const).find((word) => words.includes(word)) ?? "none";
  return { name, type, space, access, const: words.includes("const") };
}

export function kernelOf(name: string, signature: string, more: Partial<Kernel> = {}): Kernel {
  const parameters = signature.split(", ").map(parameterOf);
  const memory = { localMemoryBytes: 0, privateMemoryBytes: 0 };
  return {
    name,
    parameters,
    parameterCount: parameters.length,
    workGroupSize: 256,
    preferredMultiple: 32,
    ...memory,
    ...more,
  };
}

export const contextOf = (kernels: Kernel[], more: Partial<PlanContext> = {}): PlanContext => ({
  device: DEVICE,
  kernels,
  source: "",
  options: "",
  scope: scopeOf({ N: 100 }),
  probed: [],
  openFile: () => fileOfBytes(new TextEncoder().encode("1\n2\n3\n")),
  ...more,
});
