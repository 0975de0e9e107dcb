import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { parseClinfo } from "../../testing/clinfo.ts";
import * as core from "./core-constants.ts";
import * as images from "./image-constants.ts";
import { queries, queriesFor, queriesNumbered, supportQueries } from "./index.ts";
import * as khronos from "./khronos-constants.ts";
import * as vendors from "./vendor-constants.ts";

const header = (name) => readFileSync(`/usr/include/CL/${name}`, "utf8");

const definesIn = (text) =>
  [...text.matchAll(/^#define\s+(CL_\w+)\s+(?:(0x[\da-f]+|\d+)\b|[(\w)]*1\)? << (\d+)\))/gim)].map(
    ([, name, number, bit]) => [name, bit ? 2 ** Number(bit) : Number(number)],
  );

const defined = new Map(definesIn(["cl.h", "cl_ext.h", "cl_gl.h"].map(header).join("\n")));
/** What became core after the headers were written is there under its extension's name. */
const headerValue = (name) => defined.get(name) ?? defined.get(`${name}_KHR`);

const ours = [
  ...queries.map(({ name, enumvalue }) => [name, enumvalue]),
  ...[core, khronos, vendors, images].flatMap((sets) => Object.values(sets).flatMap(Object.entries)),
];

const names = (text) => text.trim().split(/\s+/);

const OPENCL_3_1 = names(`
  CL_DEVICE_MAX_WORK_GROUP_SIZES CL_DEVICE_UUID CL_DRIVER_UUID CL_DEVICE_LUID_VALID CL_DEVICE_LUID CL_DEVICE_NODE_MASK
  CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS CL_DEVICE_SPIRV_EXTENSIONS CL_DEVICE_SPIRV_CAPABILITIES
  CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT
  CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED
  CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED`);

const ADDED_SINCE_FEBRUARY_2023 = names(`
  CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS_KHR CL_DEVICE_SPIRV_EXTENSIONS_KHR CL_DEVICE_SPIRV_CAPABILITIES_KHR
  CL_PLATFORM_UNLOADABLE_KHR CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR CL_PLATFORM_SVM_TYPE_CAPABILITIES_KHR
  CL_DEVICE_SVM_TYPE_CAPABILITIES_KHR CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR
  CL_PLATFORM_COMMAND_BUFFER_CAPABILITIES_KHR CL_DEVICE_COMMAND_BUFFER_NUM_SYNC_DEVICES_KHR
  CL_DEVICE_COMMAND_BUFFER_SYNC_DEVICES_KHR CL_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR
  CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT
  CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT CL_DEVICE_KERNEL_CLOCK_SCOPE_DEVICE_KHR
  CL_DEVICE_KERNEL_CLOCK_SCOPE_WORK_GROUP_KHR CL_DEVICE_KERNEL_CLOCK_SCOPE_SUB_GROUP_KHR
  CL_COMMAND_BUFFER_CAPABILITY_MULTIPLE_QUEUE_KHR CL_DEVICE_GLOBAL_FP_ATOMIC_LOAD_STORE_EXT
  CL_DEVICE_GLOBAL_FP_ATOMIC_ADD_EXT CL_DEVICE_GLOBAL_FP_ATOMIC_MIN_MAX_EXT CL_DEVICE_LOCAL_FP_ATOMIC_LOAD_STORE_EXT
  CL_DEVICE_LOCAL_FP_ATOMIC_ADD_EXT CL_DEVICE_LOCAL_FP_ATOMIC_MIN_MAX_EXT
  CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_NAME_KHR CL_COMMAND_BUFFER_PLATFORM_UNIVERSAL_SYNC_KHR
  CL_COMMAND_BUFFER_PLATFORM_REMAP_QUEUES_KHR CL_COMMAND_BUFFER_PLATFORM_AUTOMATIC_REMAP_KHR
  CL_SEMAPHORE_HANDLE_OPAQUE_WIN32_NAME_KHR CL_SVM_CAPABILITY_SINGLE_ADDRESS_SPACE_KHR
  CL_SVM_CAPABILITY_SYSTEM_ALLOCATED_KHR CL_SVM_CAPABILITY_DEVICE_OWNED_KHR
  CL_SVM_CAPABILITY_DEVICE_UNASSOCIATED_KHR CL_SVM_CAPABILITY_CONTEXT_ACCESS_KHR CL_SVM_CAPABILITY_HOST_OWNED_KHR
  CL_SVM_CAPABILITY_HOST_READ_KHR CL_SVM_CAPABILITY_HOST_WRITE_KHR CL_SVM_CAPABILITY_HOST_MAP_KHR
  CL_SVM_CAPABILITY_DEVICE_READ_KHR CL_SVM_CAPABILITY_DEVICE_WRITE_KHR CL_SVM_CAPABILITY_DEVICE_ATOMIC_ACCESS_KHR
  CL_SVM_CAPABILITY_CONCURRENT_ACCESS_KHR CL_SVM_CAPABILITY_CONCURRENT_ATOMIC_ACCESS_KHR
  CL_SVM_CAPABILITY_INDIRECT_ACCESS_KHR CL_DEVICE_TERMINATE_CAPABILITY_CONTEXT_KHR
  CL_DEVICE_SCHEDULING_COMPUTE_UNIT_LIMIT_ARM CL_UNORM_INT10X6_EXT CL_UNSIGNED_INT_RAW10_EXT
  CL_UNSIGNED_INT_RAW12_EXT CL_UNORM_INT_2_101010_EXT CL_UNSIGNED_INT10X6_EXT CL_UNSIGNED_INT12X4_EXT
  CL_UNSIGNED_INT14X2_EXT CL_UNORM_INT12X4_EXT CL_UNORM_INT14X2_EXT`);

const DROPPED_FROM_LATER_HEADERS = names(`
  CL_COMMAND_BUFFER_CAPABILITY_OUT_OF_ORDER_KHR CL_SEMAPHORE_HANDLE_D3D12_FENCE_KHR
  CL_EXTERNAL_MEMORY_HANDLE_D3D11_TEXTURE_KHR CL_EXTERNAL_MEMORY_HANDLE_D3D11_TEXTURE_KMT_KHR
  CL_EXTERNAL_MEMORY_HANDLE_D3D12_HEAP_KHR CL_EXTERNAL_MEMORY_HANDLE_D3D12_RESOURCE_KHR`);

/** Their numbers are those that clinfo asks. */
const NOT_IN_KHRONOS_HEADERS = names(`
  CL_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT_NV CL_DEVICE_PCI_BUS_ID_NV CL_DEVICE_PCI_SLOT_ID_NV CL_DEVICE_PCI_DOMAIN_ID_NV
  CL_DEVICE_MAX_REAL_TIME_COMPUTE_QUEUES_AMD CL_DEVICE_MAX_REAL_TIME_COMPUTE_UNITS_AMD CL_PLATFORM_MAX_KEYS_AMD
  CL_DEVICE_NUM_P2P_DEVICES_AMD CL_DEVICE_P2P_DEVICES_AMD CL_DEVICE_MAX_ATOMIC_COUNTERS_EXT`);

describe("against Khronos's headers", () => {
  test("every constant has the header's value", () => {
    const known = ours.filter(([name]) => headerValue(name) !== undefined);
    expect(known).toEqual(known.map(([name]) => [name, headerValue(name)]));
  });

  test("only the listed names may be missing from the headers", () => {
    const excused = [OPENCL_3_1, ADDED_SINCE_FEBRUARY_2023, DROPPED_FROM_LATER_HEADERS, NOT_IN_KHRONOS_HEADERS].flat();
    expect(ours.filter(([name]) => !defined.has(name) && !excused.includes(name))).toEqual([]);
  });

  test.each([
    ["cl_platform_info", "cl_device_type"],
    ["cl_device_info", "cl_device_fp_config"],
    ["cl_channel_order", "cl_channel_type"],
    ["cl_channel_type", "cl_mem_object_type"],
  ])("no %s of cl.h is missing", (section, next) => {
    const listed = definesIn(header("cl.h").split(`/* ${section} */`)[1].split(`/* ${next}`)[0]);
    expect(listed.length).toBeGreaterThan(7);
    expect(ours).toEqual(expect.arrayContaining(listed));
  });
});

test("a name occurs once, and the names of one number agree on its type and label", () => {
  expect(new Set(queries.map(({ name }) => name)).size).toBe(queries.length);
  for (const { subject, enumvalue, type, label, group } of queries) {
    expect(queriesNumbered(subject, enumvalue)[0]).toMatchObject({ type, label, group });
  }
});

describe("which queries are asked", () => {
  const asked = (version, ...extensions) =>
    Object.fromEntries(
      queriesFor("device", { version, extensions }).map(({ query, extension }) => [query.name, extension]),
    );

  test("those of the device's version and of earlier ones", () => {
    expect(asked("OpenCL 2.1 AMD-APP (3.0)")).toMatchObject({ CL_DEVICE_NAME: "", CL_DEVICE_IL_VERSION: "" });
    expect(asked("OpenCL 2.1 AMD-APP (3.0)")).not.toHaveProperty("CL_DEVICE_NUMERIC_VERSION");
    expect(asked("OpenCL 3.0")).not.toHaveProperty("CL_DEVICE_UUID");
    expect(asked("OpenCL 3.1")).toHaveProperty("CL_DEVICE_UUID", "");
  });

  test("those of its extensions, which are named unless the version is enough", () => {
    expect(asked("OpenCL 1.1")).not.toHaveProperty("CL_DEVICE_DOUBLE_FP_CONFIG");
    expect(asked("OpenCL 1.1", "cl_khr_fp64")).toHaveProperty("CL_DEVICE_DOUBLE_FP_CONFIG", "cl_khr_fp64");
    expect(asked("OpenCL 1.2", "cl_khr_fp64")).toHaveProperty("CL_DEVICE_DOUBLE_FP_CONFIG", "");
  });

  test("all that clinfo asked of an NVIDIA H200 and of PoCL 5", () => {
    const devices = parseClinfo(
      readFileSync(new URL("../fixtures/clinfo-nvidia-and-pocl.txt", import.meta.url), "utf8"),
    );
    expect(devices).toHaveLength(2);
    for (const [subject, printed] of devices.flatMap(Object.entries)) {
      const { version, extensions } = supportQueries[subject];
      const support = { version: printed.get(version), extensions: printed.get(extensions).split(" ") };
      const ourNames = queriesFor(subject, support).map(({ query }) => query.name);
      expect([...printed.keys()].filter((name) => !ourNames.includes(name))).toEqual([]);
    }
  });
});
