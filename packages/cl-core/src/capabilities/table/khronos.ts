import { coreQueries } from "./core.ts";
import { queueProperties } from "./core-constants.ts";
import * as constants from "./khronos-constants.ts";
import { broughtBy, type Need, type Query } from "./query.ts";
import {
  BOOL,
  bitField,
  DEVICE,
  DEVICES,
  enumeration,
  list,
  properties,
  structure,
  TEXT,
  UINT,
  VERSION,
} from "./value-types.ts";

const MEMORY_HANDLES = list("Handle type", enumeration(constants.memoryHandleTypes));
const SEMAPHORE_HANDLES = list("Handle type", enumeration(constants.semaphoreHandleTypes));
const SEMAPHORES = list("Semaphore type", enumeration(constants.semaphoreTypes));
const SVM_TYPES = list("SVM type", bitField(constants.svmTypeCapabilities));
const QUEUE_PROPERTIES = bitField(queueProperties);
const FLOAT_ATOMICS = bitField(constants.floatAtomics);
const FISSIONS = properties(constants.fissionTypes);

/** An extension that became core has the core queries, with `_KHR` after their names. */
const promoted = (extension: Need, ...names: string[]): Query[] =>
  coreQueries
    .filter(({ name }) => names.includes(name))
    .map((query) => ({ ...query, name: `${query.name}_KHR`, needs: [extension] }));

export const khronosQueries = [
  promoted("cl_khr_il_program", "CL_DEVICE_IL_VERSION"),
  promoted("cl_khr_image2d_from_buffer", "CL_DEVICE_IMAGE_PITCH_ALIGNMENT", "CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT"),
  promoted(
    "cl_khr_extended_versioning",
    "CL_PLATFORM_NUMERIC_VERSION",
    "CL_PLATFORM_EXTENSIONS_WITH_VERSION",
    "CL_DEVICE_NUMERIC_VERSION",
    "CL_DEVICE_EXTENSIONS_WITH_VERSION",
    "CL_DEVICE_ILS_WITH_VERSION",
    "CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION",
  ),
  promoted(
    "cl_khr_device_uuid",
    "CL_DEVICE_UUID",
    "CL_DRIVER_UUID",
    "CL_DEVICE_LUID_VALID",
    "CL_DEVICE_LUID",
    "CL_DEVICE_NODE_MASK",
  ),
  promoted(
    "cl_khr_integer_dot_product",
    "CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES",
    "CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT",
    "CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED",
  ),
  promoted(
    "cl_khr_spirv_queries",
    "CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS",
    "CL_DEVICE_SPIRV_EXTENSIONS",
    "CL_DEVICE_SPIRV_CAPABILITIES",
  ),
  broughtBy("cl_khr_icd", { Platform: [["CL_PLATFORM_ICD_SUFFIX_KHR", 0x0920, TEXT, "ICD suffix"]] }),
  broughtBy("cl_khr_icd_unloadable", { Platform: [["CL_PLATFORM_UNLOADABLE_KHR", 0x0921, BOOL, "Can be unloaded"]] }),
  broughtBy("cl_khr_extended_versioning", {
    "Language and compiler": [["CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR", 0x105f, VERSION, "OpenCL C numeric version"]],
  }),
  broughtBy("cl_khr_spir", { "Language and compiler": [["CL_DEVICE_SPIR_VERSIONS", 0x40e0, TEXT, "SPIR versions"]] }),
  broughtBy("cl_khr_pci_bus_info", {
    Device: [
      [
        "CL_DEVICE_PCI_BUS_INFO_KHR",
        0x410f,
        structure(UINT, "pci_domain", "pci_bus", "pci_device", "pci_function"),
        "PCI address",
      ],
    ],
  }),
  broughtBy("cl_khr_subgroup_named_barrier", {
    Compute: [["CL_DEVICE_MAX_NAMED_BARRIER_COUNT_KHR", 0x2035, UINT, "Max named barriers"]],
  }),
  broughtBy("cl_khr_kernel_clock", {
    Compute: [["CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR", 0x1076, bitField(constants.clockScopes), "Kernel clocks"]],
  }),
  broughtBy("cl_khr_terminate_context", {
    Compute: [["CL_DEVICE_TERMINATE_CAPABILITY_KHR", 0x2031, bitField(constants.terminateCapabilities), "Termination"]],
  }),
  broughtBy("cl_khr_unified_svm", {
    Platform: [["CL_PLATFORM_SVM_TYPE_CAPABILITIES_KHR", 0x0909, SVM_TYPES, "Platform SVM types"]],
    Memory: [["CL_DEVICE_SVM_TYPE_CAPABILITIES_KHR", 0x1077, SVM_TYPES, "SVM types"]],
  }),
  broughtBy("cl_khr_command_buffer", {
    Queues: [
      [
        "CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR",
        0x12a9,
        bitField(constants.commandBufferCapabilities),
        "Command buffers",
      ],
      ["CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR", 0x129a, QUEUE_PROPERTIES, "Command buffers allow"],
      ["CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR", 0x12aa, QUEUE_PROPERTIES, "Command buffers require"],
    ],
  }),
  broughtBy("cl_khr_command_buffer_multi_device", {
    Platform: [
      [
        "CL_PLATFORM_COMMAND_BUFFER_CAPABILITIES_KHR",
        0x0908,
        bitField(constants.platformCommandBufferCapabilities),
        "Command buffers across devices",
      ],
    ],
    Queues: [
      ["CL_DEVICE_COMMAND_BUFFER_NUM_SYNC_DEVICES_KHR", 0x12ab, UINT, "Number of command buffer sync devices"],
      ["CL_DEVICE_COMMAND_BUFFER_SYNC_DEVICES_KHR", 0x12ac, DEVICES, "Command buffer sync devices"],
    ],
  }),
  broughtBy("cl_khr_command_buffer_mutable_dispatch", {
    Queues: [
      [
        "CL_DEVICE_MUTABLE_DISPATCH_CAPABILITIES_KHR",
        0x12b0,
        bitField(constants.mutableDispatchFields),
        "Mutable parts of a dispatch",
      ],
    ],
  }),
  broughtBy("cl_khr_external_memory", {
    Platform: [
      ["CL_PLATFORM_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR", 0x2044, MEMORY_HANDLES, "Platform memory imports"],
    ],
    Sharing: [
      ["CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR", 0x204f, MEMORY_HANDLES, "Memory imports"],
      [
        "CL_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR",
        0x2052,
        MEMORY_HANDLES,
        "Memory imports taken as linear images",
      ],
    ],
  }),
  broughtBy("cl_khr_semaphore", {
    Platform: [["CL_PLATFORM_SEMAPHORE_TYPES_KHR", 0x2036, SEMAPHORES, "Platform semaphore types"]],
    Sharing: [["CL_DEVICE_SEMAPHORE_TYPES_KHR", 0x204c, SEMAPHORES, "Semaphore types"]],
  }),
  broughtBy("cl_khr_external_semaphore", {
    Platform: [
      ["CL_PLATFORM_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR", 0x2037, SEMAPHORE_HANDLES, "Platform semaphore imports"],
      ["CL_PLATFORM_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR", 0x2038, SEMAPHORE_HANDLES, "Platform semaphore exports"],
    ],
    Sharing: [
      ["CL_DEVICE_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR", 0x204d, SEMAPHORE_HANDLES, "Semaphore imports"],
      ["CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR", 0x204e, SEMAPHORE_HANDLES, "Semaphore exports"],
    ],
  }),
  broughtBy("cl_ext_cxx_for_opencl", {
    "Language and compiler": [
      ["CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT", 0x4230, VERSION, "C++ for OpenCL version"],
    ],
  }),
  broughtBy("cl_ext_float_atomics", {
    Atomics: [
      ["CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT", 0x4231, FLOAT_ATOMICS, "Single-precision atomics"],
      ["CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT", 0x4232, FLOAT_ATOMICS, "Double-precision atomics"],
      ["CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT", 0x4233, FLOAT_ATOMICS, "Half-precision atomics"],
    ],
  }),
  broughtBy(["cl_ext_atomic_counters_32", "cl_ext_atomic_counters_64"], {
    Atomics: [["CL_DEVICE_MAX_ATOMIC_COUNTERS_EXT", 0x4032, UINT, "Max atomic counters"]],
  }),
  broughtBy("cl_ext_device_fission", {
    Partitioning: [
      ["CL_DEVICE_PARTITION_TYPES_EXT", 0x4055, FISSIONS, "Fission types"],
      ["CL_DEVICE_AFFINITY_DOMAINS_EXT", 0x4056, properties(constants.fissionDomains), "Fission domains"],
      ["CL_DEVICE_PARENT_DEVICE_EXT", 0x4054, DEVICE, "Fission parent"],
      ["CL_DEVICE_PARTITION_STYLE_EXT", 0x4058, FISSIONS, "Made by fission"],
      ["CL_DEVICE_REFERENCE_COUNT_EXT", 0x4057, UINT, "Fission reference count"],
    ],
  }),
].flat();
