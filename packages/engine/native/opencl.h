// The little of OpenCL that capturing needs, since a user's machine may have no headers for it.
#include <stddef.h>
#include <stdint.h>

typedef void *handle;
typedef uint32_t u32;
typedef uint64_t u64;
typedef void (*function)(void);
typedef void (*notify)(handle, void *);

#define INFO u32 name, size_t size, void *value, size_t *written
#define EVENTS u32 wait_count, const handle *waits, handle *event
#define BUILD u32 device_count, const handle *devices, const char *options

// Each function with its place in a driver's dispatch table. These are replaced by `hook_NAME`.
#define HOOKED(F) \
  F(9, handle, CreateCommandQueue, handle, handle, u64, int *) \
  F(12, int, GetCommandQueueInfo, handle, INFO) \
  F(14, handle, CreateBuffer, handle, u64, size_t, void *, int *) \
  F(15, handle, CreateImage2D, handle, u64, void *, size_t, size_t, size_t, void *, int *) \
  F(16, handle, CreateImage3D, handle, u64, void *, size_t, size_t, size_t, size_t, size_t, void *, int *) \
  F(22, handle, CreateSampler, handle, u32, u32, u32, int *) \
  F(26, handle, CreateProgramWithSource, handle, u32, void *, void *, int *) \
  F(27, handle, CreateProgramWithBinary, handle, u32, const handle *, const size_t *, const void **, int *, int *) \
  F(30, int, BuildProgram, handle, BUILD, notify, void *) \
  F(34, handle, CreateKernel, handle, const char *, int *) \
  F(35, int, CreateKernelsInProgram, handle, u32, handle *, u32 *) \
  F(38, int, SetKernelArg, handle, u32, size_t, const void *) \
  F(42, int, GetEventInfo, handle, INFO) \
  F(43, int, RetainEvent, handle) \
  F(44, int, ReleaseEvent, handle) \
  F(45, int, GetEventProfilingInfo, handle, INFO) \
  F(59, int, EnqueueNDRangeKernel, handle, handle, u32, const size_t *, const size_t *, const size_t *, EVENTS) \
  F(60, int, EnqueueTask, handle, handle, EVENTS) \
  F(66, handle, CreateFromGLBuffer, handle, u64, u32, int *) \
  F(82, handle, CreateSubBuffer, handle, u64, u32, void *, int *) \
  F(96, handle, CreateImage, handle, u64, void *, void *, void *, int *) \
  F(97, handle, CreateProgramWithBuiltInKernels, handle, u32, void *, void *, int *) \
  F(98, int, CompileProgram, handle, BUILD, u32, const handle *, const char **, notify, void *) \
  F(99, handle, LinkProgram, handle, BUILD, u32, const handle *, notify, void *, int *) \
  F(108, handle, CreateFromGLTexture, handle, u64, u32, int, u32, int *) \
  F(123, handle, CreateCommandQueueWithProperties, handle, handle, const u64 *, int *) \
  F(124, handle, CreatePipe, handle, u64, u32, u32, void *, int *) \
  F(133, handle, CreateSamplerWithProperties, handle, void *, int *) \
  F(134, int, SetKernelArgSVMPointer, handle, u32, const void *) \
  F(135, int, SetKernelExecInfo, handle, u32, size_t, const void *) \
  F(137, handle, CloneKernel, handle, int *) \
  F(138, handle, CreateProgramWithIL, handle, void *, size_t, int *) \
  F(145, int, SetProgramSpecializationConstant, handle, u32, size_t, const void *) \
  F(146, handle, CreateBufferWithProperties, handle, void *, u64, size_t, void *, int *) \
  F(147, handle, CreateImageWithProperties, handle, void *, u64, void *, void *, void *, int *)

// These are only called.
#define CALLED(F) \
  F(1, int, GetPlatformInfo, handle, INFO) \
  F(3, int, GetDeviceInfo, handle, INFO) \
  F(18, int, ReleaseMemObject, handle) \
  F(20, int, GetMemObjectInfo, handle, INFO) \
  F(21, int, GetImageInfo, handle, INFO) \
  F(25, int, GetSamplerInfo, handle, INFO) \
  F(32, int, GetProgramInfo, handle, INFO) \
  F(33, int, GetProgramBuildInfo, handle, handle, INFO) \
  F(39, int, GetKernelInfo, handle, INFO) \
  F(48, int, EnqueueReadBuffer, handle, handle, u32, size_t, size_t, void *, EVENTS) \
  F(50, int, EnqueueCopyBuffer, handle, handle, handle, size_t, size_t, size_t, EVENTS) \
  F(54, int, EnqueueCopyImageToBuffer, handle, handle, handle, const size_t *, const size_t *, size_t, EVENTS) \
  F(81, int, SetEventCallback, handle, int, void (*)(handle, int, void *), void *) \
  F(83, int, SetMemObjectDestructorCallback, handle, notify, void *)

#define DECLARE(slot, result, name, ...) \
  enum { name##_slot = slot }; \
  typedef result name##_type(__VA_ARGS__);
HOOKED(DECLARE)
CALLED(DECLARE)
#define DECLARE_HOOK(slot, result, name, ...) name##_type hook_##name;
HOOKED(DECLARE_HOOK)

enum {
  SLOTS = 148,
  COMPLETE = 0,
  PROFILING_INFO_NOT_AVAILABLE = -7,
  BUILD_PROGRAM_FAILURE = -11,
  COMPILE_PROGRAM_FAILURE = -15,
  INVALID_VALUE = -30,
  MEM_READ_WRITE = 1,
  MEM_COPY_HOST_PTR = 32,
  QUEUE_PROFILING_ENABLE = 2,
  PLATFORM_VERSION = 0x901,
  PLATFORM_NAME = 0x902,
  DEVICE_NAME = 0x102b,
  DRIVER_VERSION = 0x102d,
  DEVICE_PLATFORM = 0x1031,
  QUEUE_CONTEXT = 0x1090,
  QUEUE_DEVICE = 0x1091,
  QUEUE_PROPERTIES = 0x1093,
  QUEUE_PROPERTIES_ARRAY = 0x1098,
  MEM_OBJECT_BUFFER = 0x10f0,
  MEM_OBJECT_PIPE = 0x10f7,
  MEM_TYPE = 0x1100,
  MEM_FLAGS = 0x1101,
  MEM_SIZE = 0x1102,
  MEM_ASSOCIATED_MEMOBJECT = 0x1107,
  MEM_OFFSET = 0x1108,
  IMAGE_FORMAT = 0x1110,
  IMAGE_WIDTH = 0x1114,
  IMAGE_HEIGHT = 0x1115,
  IMAGE_DEPTH = 0x1116,
  IMAGE_ARRAY_SIZE = 0x1117,
  IMAGE_BUFFER = 0x1118,
  SAMPLER_NORMALIZED_COORDS = 0x1152,
  PROGRAM_DEVICES = 0x1163,
  PROGRAM_SOURCE = 0x1164,
  PROGRAM_BINARY_SIZES = 0x1165,
  PROGRAM_BINARIES = 0x1166,
  PROGRAM_IL = 0x1169,
  PROGRAM_BUILD_LOG = 0x1183,
  KERNEL_FUNCTION_NAME = 0x1190,
  KERNEL_NUM_ARGS = 0x1191,
  KERNEL_PROGRAM = 0x1194,
  KERNEL_EXEC_INFO_SVM_PTRS = 0x11b6,
  EVENT_COMMAND_QUEUE = 0x11d0,
  EVENT_COMMAND_TYPE = 0x11d1,
  PROFILING_COMMAND_START = 0x1282,
  PROFILING_COMMAND_END = 0x1283,
  LAYER_API_VERSION = 0x4240,
};
