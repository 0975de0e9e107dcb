import * as constants from "./core-constants.ts";
import { broughtBy } from "./query.ts";
import { bitPositions, decimal, hex, inUnit, oneOf } from "./show.ts";
import { spirvCapabilities } from "./spirv-capabilities.ts";
import {
  BOOL,
  BYTES_32,
  BYTES_64,
  bitField,
  DEVICE,
  enumeration,
  integers,
  list,
  NAME_VERSIONS,
  NANOSECONDS,
  PIXELS_32,
  PIXELS_64,
  properties,
  SIZE,
  separatedBy,
  structure,
  TEXT,
  UINT,
  uint,
  type ValueType,
  VERSION,
} from "./value-types.ts";

const FLOAT_CONFIG = bitField(constants.floatConfig);
const QUEUE_PROPERTIES = bitField(constants.queueProperties);
const ATOMICS = bitField(constants.atomicCapabilities);
const PARTITIONS = properties(constants.partitionTypes);
const DIMENSIONS = integers(SIZE, " × ");
const UUID: ValueType = { layout: "identifier", groups: [4, 2, 2, 2, 6] };
const DOT_PRODUCTS = structure(
  BOOL,
  "signed_accelerated",
  "unsigned_accelerated",
  "mixed_signedness_accelerated",
  "accumulating_saturating_signed_accelerated",
  "accumulating_saturating_unsigned_accelerated",
  "accumulating_saturating_mixed_signedness_accelerated",
);

export const coreQueries = [
  broughtBy("1.0", {
    Platform: [
      ["CL_PLATFORM_NAME", 0x0902, TEXT, "Platform name"],
      ["CL_PLATFORM_VENDOR", 0x0903, TEXT, "Platform vendor"],
      ["CL_PLATFORM_VERSION", 0x0901, TEXT, "Platform version"],
      ["CL_PLATFORM_PROFILE", 0x0900, TEXT, "Platform profile"],
      ["CL_PLATFORM_EXTENSIONS", 0x0904, separatedBy(" "), "Platform extensions"],
    ],
    Device: [
      ["CL_DEVICE_NAME", 0x102b, TEXT, "Name"],
      ["CL_DEVICE_TYPE", 0x1000, bitField(constants.deviceTypes), "Type"],
      ["CL_DEVICE_VENDOR", 0x102c, TEXT, "Vendor"],
      ["CL_DEVICE_VENDOR_ID", 0x1001, uint(hex), "Vendor ID"],
      ["CL_DEVICE_VERSION", 0x102f, TEXT, "Version"],
      ["CL_DRIVER_VERSION", 0x102d, TEXT, "Driver version"],
      ["CL_DEVICE_PROFILE", 0x102e, TEXT, "Profile"],
      ["CL_DEVICE_PLATFORM", 0x1031, { layout: "platform" }, "Platform"],
      ["CL_DEVICE_AVAILABLE", 0x1027, BOOL, "Available"],
      ["CL_DEVICE_EXTENSIONS", 0x1030, separatedBy(" "), "Extensions"],
    ],
    "Language and compiler": [["CL_DEVICE_COMPILER_AVAILABLE", 0x1028, BOOL, "Compiler available"]],
    Compute: [
      ["CL_DEVICE_MAX_COMPUTE_UNITS", 0x1002, UINT, "Compute units"],
      ["CL_DEVICE_MAX_CLOCK_FREQUENCY", 0x100c, uint(inUnit("MHz")), "Max clock frequency"],
      ["CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS", 0x1003, UINT, "Max work-item dimensions"],
      ["CL_DEVICE_MAX_WORK_ITEM_SIZES", 0x1005, DIMENSIONS, "Max work-group size by dimension"],
      ["CL_DEVICE_MAX_WORK_GROUP_SIZE", 0x1004, SIZE, "Max work-group size"],
      ["CL_DEVICE_MAX_PARAMETER_SIZE", 0x1017, BYTES_64, "Max size of a kernel's arguments"],
      ["CL_DEVICE_EXECUTION_CAPABILITIES", 0x1029, bitField(constants.executionCapabilities), "Kinds of kernel"],
    ],
    Memory: [
      ["CL_DEVICE_GLOBAL_MEM_SIZE", 0x101f, BYTES_64, "Global memory"],
      ["CL_DEVICE_MAX_MEM_ALLOC_SIZE", 0x1010, BYTES_64, "Max allocation"],
      ["CL_DEVICE_GLOBAL_MEM_CACHE_TYPE", 0x101c, enumeration(constants.cacheTypes), "Global cache type"],
      ["CL_DEVICE_GLOBAL_MEM_CACHE_SIZE", 0x101e, BYTES_64, "Global cache"],
      ["CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE", 0x101d, BYTES_32, "Global cache line"],
      ["CL_DEVICE_LOCAL_MEM_TYPE", 0x1022, enumeration(constants.localMemoryTypes), "Local memory type"],
      ["CL_DEVICE_LOCAL_MEM_SIZE", 0x1023, BYTES_64, "Local memory"],
      ["CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE", 0x1020, BYTES_64, "Max constant buffer"],
      ["CL_DEVICE_MAX_CONSTANT_ARGS", 0x1021, UINT, "Max constant arguments"],
      ["CL_DEVICE_ADDRESS_BITS", 0x100d, uint(inUnit("bits")), "Address width"],
      ["CL_DEVICE_ENDIAN_LITTLE", 0x1026, BOOL, "Little-endian"],
      ["CL_DEVICE_MEM_BASE_ADDR_ALIGN", 0x1019, uint(inUnit("bits")), "Sub-buffer alignment"],
      ["CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE", 0x101a, BYTES_32, "Min data type alignment"],
      ["CL_DEVICE_ERROR_CORRECTION_SUPPORT", 0x1024, BOOL, "Error correction"],
    ],
    Arithmetic: [["CL_DEVICE_SINGLE_FP_CONFIG", 0x101b, FLOAT_CONFIG, "Single precision"]],
    Images: [
      ["CL_DEVICE_IMAGE_SUPPORT", 0x1016, BOOL, "Image support"],
      ["CL_DEVICE_IMAGE2D_MAX_WIDTH", 0x1011, PIXELS_64, "Max 2D image width"],
      ["CL_DEVICE_IMAGE2D_MAX_HEIGHT", 0x1012, PIXELS_64, "Max 2D image height"],
      ["CL_DEVICE_IMAGE3D_MAX_WIDTH", 0x1013, PIXELS_64, "Max 3D image width"],
      ["CL_DEVICE_IMAGE3D_MAX_HEIGHT", 0x1014, PIXELS_64, "Max 3D image height"],
      ["CL_DEVICE_IMAGE3D_MAX_DEPTH", 0x1015, PIXELS_64, "Max 3D image depth"],
      ["CL_DEVICE_MAX_SAMPLERS", 0x1018, UINT, "Max samplers"],
      ["CL_DEVICE_MAX_READ_IMAGE_ARGS", 0x100e, UINT, "Max read-only image arguments"],
      ["CL_DEVICE_MAX_WRITE_IMAGE_ARGS", 0x100f, UINT, "Max write-only image arguments"],
    ],
    Queues: [
      ["CL_DEVICE_QUEUE_PROPERTIES", 0x102a, QUEUE_PROPERTIES, "Host queue properties"],
      ["CL_DEVICE_PROFILING_TIMER_RESOLUTION", 0x1025, NANOSECONDS, "Profiling timer resolution"],
    ],
  }),
  broughtBy(["1.2", "cl_khr_fp64", "cl_amd_fp64"], {
    Arithmetic: [["CL_DEVICE_DOUBLE_FP_CONFIG", 0x1032, FLOAT_CONFIG, "Double precision"]],
  }),
  broughtBy("cl_khr_fp16", { Arithmetic: [["CL_DEVICE_HALF_FP_CONFIG", 0x1033, FLOAT_CONFIG, "Half precision"]] }),
  broughtBy("1.0", {
    Arithmetic: [
      ["CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR", 0x1006, UINT, "Preferred char vector width"],
      ["CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT", 0x1007, UINT, "Preferred short vector width"],
      ["CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT", 0x1008, UINT, "Preferred int vector width"],
      ["CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG", 0x1009, UINT, "Preferred long vector width"],
      ["CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT", 0x100a, UINT, "Preferred float vector width"],
      ["CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE", 0x100b, UINT, "Preferred double vector width"],
    ],
  }),
  broughtBy("1.1", {
    "Language and compiler": [["CL_DEVICE_OPENCL_C_VERSION", 0x103d, TEXT, "OpenCL C version"]],
    Memory: [["CL_DEVICE_HOST_UNIFIED_MEMORY", 0x1035, BOOL, "Unified with the host's memory"]],
    Arithmetic: [
      ["CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF", 0x1034, UINT, "Preferred half vector width"],
      ["CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR", 0x1036, UINT, "Native char vector width"],
      ["CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT", 0x1037, UINT, "Native short vector width"],
      ["CL_DEVICE_NATIVE_VECTOR_WIDTH_INT", 0x1038, UINT, "Native int vector width"],
      ["CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG", 0x1039, UINT, "Native long vector width"],
      ["CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT", 0x103a, UINT, "Native float vector width"],
      ["CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE", 0x103b, UINT, "Native double vector width"],
      ["CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF", 0x103c, UINT, "Native half vector width"],
    ],
  }),
  broughtBy("1.2", {
    "Language and compiler": [
      ["CL_DEVICE_LINKER_AVAILABLE", 0x103e, BOOL, "Linker available"],
      ["CL_DEVICE_PRINTF_BUFFER_SIZE", 0x1049, BYTES_64, "Buffer for printf"],
      ["CL_DEVICE_BUILT_IN_KERNELS", 0x103f, separatedBy(";"), "Built-in kernels"],
    ],
    Images: [
      ["CL_DEVICE_IMAGE_MAX_BUFFER_SIZE", 0x1040, PIXELS_64, "Max 1D buffer image"],
      ["CL_DEVICE_IMAGE_MAX_ARRAY_SIZE", 0x1041, SIZE, "Max images in an array"],
    ],
    Partitioning: [
      ["CL_DEVICE_PARTITION_MAX_SUB_DEVICES", 0x1043, UINT, "Max sub-devices"],
      ["CL_DEVICE_PARTITION_PROPERTIES", 0x1044, PARTITIONS, "Partition types"],
      ["CL_DEVICE_PARTITION_AFFINITY_DOMAIN", 0x1045, bitField(constants.affinityDomains), "Affinity domains"],
      ["CL_DEVICE_PARENT_DEVICE", 0x1042, DEVICE, "Parent device"],
      ["CL_DEVICE_PARTITION_TYPE", 0x1046, PARTITIONS, "Made by partition"],
      ["CL_DEVICE_REFERENCE_COUNT", 0x1047, UINT, "Reference count"],
    ],
    Sharing: [["CL_DEVICE_PREFERRED_INTEROP_USER_SYNC", 0x1048, BOOL, "Prefers the user to synchronise"]],
  }),
  broughtBy("2.0", {
    Memory: [
      ["CL_DEVICE_SVM_CAPABILITIES", 0x1053, bitField(constants.svmCapabilities), "Shared virtual memory"],
      ["CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE", 0x104d, BYTES_64, "Max global variable"],
      ["CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE", 0x1054, BYTES_64, "Preferred total of global variables"],
    ],
    Atomics: [
      ["CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT", 0x1058, BYTES_32, "Preferred SVM atomic alignment"],
      ["CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT", 0x1059, BYTES_32, "Preferred global atomic alignment"],
      ["CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT", 0x105a, BYTES_32, "Preferred local atomic alignment"],
    ],
    Images: [
      ["CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS", 0x104c, UINT, "Max read-write image arguments"],
      ["CL_DEVICE_IMAGE_PITCH_ALIGNMENT", 0x104a, PIXELS_32, "Row pitch alignment of a 2D buffer image"],
      ["CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT", 0x104b, PIXELS_32, "Address alignment of a 2D buffer image"],
    ],
    Queues: [
      ["CL_DEVICE_QUEUE_ON_HOST_PROPERTIES", 0x102a, QUEUE_PROPERTIES, "Host queue properties"],
      ["CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES", 0x104e, QUEUE_PROPERTIES, "Device queue properties"],
      ["CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE", 0x104f, BYTES_32, "Preferred device queue size"],
      ["CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE", 0x1050, BYTES_32, "Max device queue size"],
      ["CL_DEVICE_MAX_ON_DEVICE_QUEUES", 0x1051, UINT, "Max device queues"],
      ["CL_DEVICE_MAX_ON_DEVICE_EVENTS", 0x1052, UINT, "Max device events"],
    ],
    Pipes: [
      ["CL_DEVICE_MAX_PIPE_ARGS", 0x1055, UINT, "Max pipe arguments"],
      ["CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS", 0x1056, UINT, "Max active pipe reservations"],
      ["CL_DEVICE_PIPE_MAX_PACKET_SIZE", 0x1057, BYTES_32, "Max pipe packet"],
    ],
  }),
  broughtBy("2.1", {
    Platform: [["CL_PLATFORM_HOST_TIMER_RESOLUTION", 0x0905, NANOSECONDS, "Host timer resolution"]],
    "Language and compiler": [["CL_DEVICE_IL_VERSION", 0x105b, TEXT, "Intermediate languages"]],
    Compute: [
      ["CL_DEVICE_MAX_NUM_SUB_GROUPS", 0x105c, UINT, "Max sub-groups in a work-group"],
      ["CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS", 0x105d, BOOL, "Sub-groups progress independently"],
    ],
  }),
  broughtBy("3.0", {
    Platform: [
      ["CL_PLATFORM_NUMERIC_VERSION", 0x0906, VERSION, "Platform numeric version"],
      ["CL_PLATFORM_EXTENSIONS_WITH_VERSION", 0x0907, NAME_VERSIONS, "Platform extensions with versions"],
    ],
    Device: [
      ["CL_DEVICE_NUMERIC_VERSION", 0x105e, VERSION, "Numeric version"],
      ["CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED", 0x1072, TEXT, "Latest conformance tests passed"],
      ["CL_DEVICE_EXTENSIONS_WITH_VERSION", 0x1060, NAME_VERSIONS, "Extensions with versions"],
    ],
    "Language and compiler": [
      ["CL_DEVICE_OPENCL_C_ALL_VERSIONS", 0x1066, NAME_VERSIONS, "All OpenCL C versions"],
      ["CL_DEVICE_OPENCL_C_FEATURES", 0x106f, NAME_VERSIONS, "OpenCL C features"],
      ["CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT", 0x1069, BOOL, "Generic address space"],
      ["CL_DEVICE_ILS_WITH_VERSION", 0x1061, NAME_VERSIONS, "Intermediate languages with versions"],
      ["CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION", 0x1062, NAME_VERSIONS, "Built-in kernels with versions"],
    ],
    Compute: [
      ["CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE", 0x1067, SIZE, "Preferred work-group size multiple"],
      ["CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT", 0x1065, BOOL, "Non-uniform work-groups"],
      ["CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT", 0x1068, BOOL, "Work-group collective functions"],
    ],
    Atomics: [
      ["CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES", 0x1063, ATOMICS, "Atomic orders and scopes"],
      ["CL_DEVICE_ATOMIC_FENCE_CAPABILITIES", 0x1064, ATOMICS, "Fence orders and scopes"],
    ],
    Queues: [
      ["CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES", 0x1070, bitField(constants.enqueueCapabilities), "Device-side enqueue"],
    ],
    Pipes: [["CL_DEVICE_PIPE_SUPPORT", 0x1071, BOOL, "Pipe support"]],
  }),
  broughtBy("3.1", {
    Device: [
      ["CL_DEVICE_UUID", 0x106a, UUID, "Device UUID"],
      ["CL_DRIVER_UUID", 0x106b, UUID, "Driver UUID"],
      ["CL_DEVICE_LUID_VALID", 0x106c, BOOL, "LUID is valid"],
      ["CL_DEVICE_LUID", 0x106d, { layout: "identifier", groups: [8] }, "LUID"],
      ["CL_DEVICE_NODE_MASK", 0x106e, uint(bitPositions), "Nodes"],
    ],
    "Language and compiler": [
      ["CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS", 0x12b9, { layout: "textPointers" }, "SPIR-V instruction sets"],
      ["CL_DEVICE_SPIRV_EXTENSIONS", 0x12ba, { layout: "textPointers" }, "SPIR-V extensions"],
      [
        "CL_DEVICE_SPIRV_CAPABILITIES",
        0x12bb,
        list("Capability", uint(oneOf(spirvCapabilities, decimal))),
        "SPIR-V capabilities",
      ],
    ],
    Compute: [["CL_DEVICE_MAX_WORK_GROUP_SIZES", 0x1005, DIMENSIONS, "Max work-group size by dimension"]],
    Arithmetic: [
      [
        "CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES",
        0x1073,
        bitField(constants.dotProductInputs),
        "Integer dot products",
      ],
      ["CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT", 0x1074, DOT_PRODUCTS, "8-bit dot products"],
      [
        "CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED",
        0x1075,
        DOT_PRODUCTS,
        "Packed 8-bit dot products",
      ],
    ],
  }),
].flat();
