import { badInput, COMPILE_ONLY, type Device } from "@clplay/protocol";
import { type Family, OTHER_MODELS, TARGETS, type TargetRow } from "./table.ts";

export { type Family, TARGETS, type TargetRow, type UnitLimits } from "./table.ts";

export const limitsOf = (name?: string) => TARGETS.find((row) => row.name === name)?.limits;

export function targetNamed(given: string): TargetRow {
  const name = given.toLowerCase();
  const row = TARGETS.find((known) => known.name === name);
  if (row) return row;
  const [, family, description = ""] = OTHER_MODELS.find(([pattern]) => pattern.test(name)) ?? [];
  if (family) return { name, family, description };
  throw badInput(`There is no target "${given}". The targets are ${TARGETS.map((known) => known.name).join(", ")}.`);
}

/** As the vendors' drivers name themselves, so that a document's options for a platform count, and a binary fits it. */
const PLATFORMS: Record<Family, [platform: string, suffix: string]> = {
  amd: ["AMD Accelerated Parallel Processing", "AMD"],
  nvidia: ["NVIDIA CUDA", "NV"],
  intel: ["Intel(R) OpenCL Graphics", "INTEL"],
  spirv: ["SPIR-V", ""],
  llvm: ["LLVM", ""],
};

const EXTENSIONS = [
  ...["fp16", "fp64", "byte_addressable_store", "3d_image_writes", "subgroups"],
  ...["global_int32", "local_int32", "int64"].flatMap((kind) => [`${kind}_base_atomics`, `${kind}_extended_atomics`]),
].map((name) => `cl_khr_${name}`);

/** Enough of a device to prepare a source for, and for clangd to read it. It has no memory and no units. */
export function deviceOf({ name, family }: TargetRow): Device {
  const [platform, suffix] = PLATFORMS[family];
  return {
    id: COMPILE_ONLY + name,
    name,
    platform,
    type: "other",
    driver: "compile only",
    platformIndex: 0,
    deviceIndex: 0,
    suffix,
    vendor: "",
    profile: "FULL_PROFILE",
    platformVersion: "",
    version: "OpenCL 3.0",
    driverVersion: "none (compile only)",
    languageVersions: ["CL1.0", "CL1.1", "CL1.2", "CL2.0", "CL3.0"],
    extensions: EXTENSIONS,
    features: ["__opencl_c_fp64", "__opencl_c_int64", "__opencl_c_images", "__opencl_c_3d_image_writes"],
    intermediateLanguages: "",
    addressBits: 64,
    computeUnits: 0,
    maxWorkGroupSize: 0,
    maxWorkItemSizes: [],
    globalMemoryBytes: 0,
    localMemoryBytes: 0,
    maxAllocationBytes: 0,
    maxConstantBytes: 0,
    images: true,
    nonUniformGroups: false,
  };
}
