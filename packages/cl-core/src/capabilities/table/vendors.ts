import { queueProperties, svmCapabilities } from "./core-constants.ts";
import { broughtBy } from "./query.ts";
import { bitPositions, byteSize, decimal, hex } from "./show.ts";
import {
  BOOL,
  BYTES_32,
  BYTES_64,
  bitField,
  DEVICES,
  enumeration,
  type Integer,
  integers,
  NANOSECONDS,
  PIXELS_64,
  SIZE,
  TEXT,
  UINT,
  uint,
  ulong,
  type ValueType,
} from "./value-types.ts";
import * as constants from "./vendor-constants.ts";

const BYTE: Integer = { layout: "integer", bytes: 1, show: decimal };
const AMD_TOPOLOGY: ValueType = {
  layout: "structure",
  bytes: 24,
  fields: [
    { name: "type", offset: 0, type: UINT },
    { name: "bus", offset: 21, type: BYTE },
    { name: "device", offset: 22, type: BYTE },
    { name: "function", offset: 23, type: BYTE },
  ],
};
const KIBIBYTES = ulong((value) => byteSize(value * 1024n));
const INTEL_MEMORY = bitField(constants.intelMemoryCapabilities);
const INTEL_QUEUE_FAMILIES: ValueType = {
  layout: "structures",
  item: "Queue family",
  bytes: 88,
  fields: [
    { name: "Name", offset: 20, type: { layout: "text", bytes: 64 } },
    { name: "Count", offset: 16, type: UINT },
    { name: "Properties", offset: 0, type: bitField(queueProperties) },
    { name: "Capabilities", offset: 8, type: bitField(constants.intelQueueCapabilities) },
  ],
};

export const vendorQueries = [
  broughtBy("cl_nv_device_attribute_query", {
    Device: [
      ["CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV", 0x4000, UINT, "Compute capability, major"],
      ["CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV", 0x4001, UINT, "Compute capability, minor"],
      ["CL_DEVICE_PCI_DOMAIN_ID_NV", 0x400a, UINT, "PCI domain"],
      ["CL_DEVICE_PCI_BUS_ID_NV", 0x4008, UINT, "PCI bus"],
      ["CL_DEVICE_PCI_SLOT_ID_NV", 0x4009, UINT, "PCI slot"],
    ],
    Compute: [
      ["CL_DEVICE_WARP_SIZE_NV", 0x4003, UINT, "Warp size"],
      ["CL_DEVICE_REGISTERS_PER_BLOCK_NV", 0x4002, UINT, "Registers for a work-group"],
      ["CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV", 0x4005, BOOL, "Kernels have a time limit"],
    ],
    Memory: [["CL_DEVICE_INTEGRATED_MEMORY_NV", 0x4006, BOOL, "Integrated memory"]],
    Queues: [
      ["CL_DEVICE_GPU_OVERLAP_NV", 0x4004, BOOL, "Copies overlap kernels"],
      ["CL_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT_NV", 0x4007, UINT, "Copy engines"],
    ],
  }),

  broughtBy("cl_amd_device_attribute_query", {
    Device: [
      ["CL_DEVICE_BOARD_NAME_AMD", 0x4038, TEXT, "Board name"],
      ["CL_DEVICE_PCIE_ID_AMD", 0x4034, uint(hex), "PCIe ID"],
      ["CL_DEVICE_TOPOLOGY_AMD", 0x4037, AMD_TOPOLOGY, "Topology"],
      ["CL_DEVICE_GFXIP_MAJOR_AMD", 0x404a, UINT, "Graphics IP, major"],
      ["CL_DEVICE_GFXIP_MINOR_AMD", 0x404b, UINT, "Graphics IP, minor"],
      ["CL_DEVICE_THREAD_TRACE_SUPPORTED_AMD", 0x4049, BOOL, "Thread trace"],
    ],
    Compute: [
      ["CL_DEVICE_WAVEFRONT_WIDTH_AMD", 0x4043, UINT, "Wavefront width"],
      ["CL_DEVICE_SIMD_PER_COMPUTE_UNIT_AMD", 0x4040, UINT, "SIMD units in a compute unit"],
      ["CL_DEVICE_SIMD_WIDTH_AMD", 0x4041, UINT, "SIMD width"],
      ["CL_DEVICE_SIMD_INSTRUCTION_WIDTH_AMD", 0x4042, UINT, "SIMD instruction width"],
      ["CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_AMD", 0x4030, SIZE, "Preferred work-group size"],
      ["CL_DEVICE_MAX_WORK_GROUP_SIZE_AMD", 0x4031, SIZE, "Max work-group size of the hardware"],
      ["CL_DEVICE_MAX_REAL_TIME_COMPUTE_UNITS_AMD", 0x404e, UINT, "Max real-time compute units"],
    ],
    Memory: [
      ["CL_DEVICE_GLOBAL_FREE_MEMORY_AMD", 0x4039, integers(KIBIBYTES), "Free global memory"],
      ["CL_DEVICE_GLOBAL_MEM_CHANNELS_AMD", 0x4044, UINT, "Global memory channels"],
      ["CL_DEVICE_GLOBAL_MEM_CHANNEL_BANKS_AMD", 0x4045, UINT, "Banks in a channel"],
      ["CL_DEVICE_GLOBAL_MEM_CHANNEL_BANK_WIDTH_AMD", 0x4046, BYTES_32, "Bank width"],
      ["CL_DEVICE_LOCAL_MEM_SIZE_PER_COMPUTE_UNIT_AMD", 0x4047, BYTES_32, "Local memory of a compute unit"],
      ["CL_DEVICE_LOCAL_MEM_BANKS_AMD", 0x4048, UINT, "Local memory banks"],
      ["CL_DEVICE_PREFERRED_CONSTANT_BUFFER_SIZE_AMD", 0x4033, BYTES_64, "Preferred constant buffer"],
    ],
    Queues: [
      ["CL_DEVICE_AVAILABLE_ASYNC_QUEUES_AMD", 0x404c, UINT, "Asynchronous queues"],
      ["CL_DEVICE_MAX_REAL_TIME_COMPUTE_QUEUES_AMD", 0x404d, UINT, "Max real-time queues"],
      ["CL_DEVICE_PROFILING_TIMER_OFFSET_AMD", 0x4036, NANOSECONDS, "Profiling timer offset from the epoch"],
    ],
  }),
  broughtBy("cl_amd_object_metadata", { Platform: [["CL_PLATFORM_MAX_KEYS_AMD", 0x403c, SIZE, "Max metadata keys"]] }),
  broughtBy("cl_amd_copy_buffer_p2p", {
    Sharing: [
      ["CL_DEVICE_NUM_P2P_DEVICES_AMD", 0x4088, UINT, "Number of peer devices"],
      ["CL_DEVICE_P2P_DEVICES_AMD", 0x4089, DEVICES, "Peer devices"],
    ],
  }),

  broughtBy("cl_intel_device_attribute_query", {
    Device: [
      ["CL_DEVICE_ID_INTEL", 0x4251, uint(hex), "Device ID"],
      // Its packing differs between Intel's GPUs and CPUs, so it is not shown as a version.
      ["CL_DEVICE_IP_VERSION_INTEL", 0x4250, uint(hex), "IP version"],
    ],
    Compute: [
      ["CL_DEVICE_NUM_SLICES_INTEL", 0x4252, UINT, "Slices"],
      ["CL_DEVICE_NUM_SUB_SLICES_PER_SLICE_INTEL", 0x4253, UINT, "Sub-slices in a slice"],
      ["CL_DEVICE_NUM_EUS_PER_SUB_SLICE_INTEL", 0x4254, UINT, "Execution units in a sub-slice"],
      ["CL_DEVICE_NUM_THREADS_PER_EU_INTEL", 0x4255, UINT, "Threads in an execution unit"],
    ],
    Arithmetic: [["CL_DEVICE_FEATURE_CAPABILITIES_INTEL", 0x4256, bitField(constants.intelFeatures), "Instructions"]],
  }),
  broughtBy("cl_intel_required_subgroup_size", {
    Compute: [["CL_DEVICE_SUB_GROUP_SIZES_INTEL", 0x4108, integers(SIZE), "Sub-group sizes"]],
  }),
  broughtBy("cl_intel_unified_shared_memory", {
    Memory: [
      ["CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL", 0x4190, INTEL_MEMORY, "Host USM"],
      ["CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL", 0x4191, INTEL_MEMORY, "Device USM"],
      ["CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL", 0x4192, INTEL_MEMORY, "Single-device shared USM"],
      ["CL_DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL", 0x4193, INTEL_MEMORY, "Cross-device shared USM"],
      ["CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL", 0x4194, INTEL_MEMORY, "Shared system USM"],
    ],
  }),
  broughtBy("cl_intel_command_queue_families", {
    Queues: [["CL_DEVICE_QUEUE_FAMILY_PROPERTIES_INTEL", 0x418b, INTEL_QUEUE_FAMILIES, "Queue families"]],
  }),
  broughtBy("cl_intel_planar_yuv", {
    Images: [
      ["CL_DEVICE_PLANAR_YUV_MAX_WIDTH_INTEL", 0x417e, PIXELS_64, "Max planar YUV width"],
      ["CL_DEVICE_PLANAR_YUV_MAX_HEIGHT_INTEL", 0x417f, PIXELS_64, "Max planar YUV height"],
    ],
  }),
  broughtBy("cl_intel_advanced_motion_estimation", {
    Images: [["CL_DEVICE_ME_VERSION_INTEL", 0x407e, enumeration(constants.intelMotionVersions), "Motion estimation"]],
  }),
  broughtBy("cl_intel_device_side_avc_motion_estimation", {
    Images: [
      ["CL_DEVICE_AVC_ME_VERSION_INTEL", 0x410b, UINT, "AVC motion estimation version"],
      ["CL_DEVICE_AVC_ME_SUPPORTS_TEXTURE_SAMPLER_USE_INTEL", 0x410c, BOOL, "AVC motion estimation with samplers"],
      ["CL_DEVICE_AVC_ME_SUPPORTS_PREEMPTION_INTEL", 0x410d, BOOL, "AVC motion estimation with preemption"],
    ],
  }),
  broughtBy("cl_intel_simultaneous_sharing", {
    Sharing: [
      ["CL_DEVICE_NUM_SIMULTANEOUS_INTEROPS_INTEL", 0x4105, UINT, "Number of simultaneous interops"],
      ["CL_DEVICE_SIMULTANEOUS_INTEROPS_INTEL", 0x4104, integers(uint(hex)), "Simultaneous interops"],
    ],
  }),

  broughtBy(["cl_arm_core_id", "cl_arm_get_core_id"], {
    Compute: [["CL_DEVICE_COMPUTE_UNITS_BITFIELD_ARM", 0x40bf, ulong(bitPositions), "Core IDs"]],
  }),
  broughtBy("cl_arm_scheduling_controls", {
    Compute: [
      [
        "CL_DEVICE_SCHEDULING_CONTROLS_CAPABILITIES_ARM",
        0x41e4,
        bitField(constants.armScheduling),
        "Scheduling controls",
      ],
      ["CL_DEVICE_SUPPORTED_REGISTER_ALLOCATIONS_ARM", 0x41eb, integers(UINT), "Register allocations"],
      ["CL_DEVICE_MAX_WARP_COUNT_ARM", 0x41ea, UINT, "Max warps in a compute unit"],
    ],
  }),
  broughtBy("cl_arm_controlled_kernel_termination", {
    Compute: [
      [
        "CL_DEVICE_CONTROLLED_TERMINATION_CAPABILITIES_ARM",
        0x41ee,
        bitField(constants.armTermination),
        "Controlled termination",
      ],
    ],
  }),
  broughtBy("cl_arm_shared_virtual_memory", {
    Memory: [["CL_DEVICE_SVM_CAPABILITIES_ARM", 0x40b6, bitField(svmCapabilities), "Arm shared virtual memory"]],
  }),
  broughtBy("cl_arm_job_slot_selection", {
    Queues: [["CL_DEVICE_JOB_SLOTS_ARM", 0x41e0, uint(bitPositions), "Job slots"]],
  }),

  broughtBy("cl_qcom_ext_host_ptr", {
    Memory: [
      ["CL_DEVICE_PAGE_SIZE_QCOM", 0x40a1, BYTES_64, "Page size"],
      ["CL_DEVICE_EXT_MEM_PADDING_IN_BYTES_QCOM", 0x40a0, BYTES_64, "Padding of external memory"],
    ],
  }),
].flat();
