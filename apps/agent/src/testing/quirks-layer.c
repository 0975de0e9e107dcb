/* An OpenCL layer that gives a real driver the quirks of others. Macros choose which. */
#include "layer.h"

static cl_int stamp(cl_event event, cl_profiling_info name, size_t room, void *to, size_t *size) {
  cl_int status = below->clGetEventProfilingInfo(event, name, room, to, size);
#ifdef TICKS /* Apple's count ticks of 125/3 ns. */
  if (to) *(cl_ulong *)to = *(cl_ulong *)to * 3 / 125;
#endif
#ifdef STILL_KERNELS
  cl_command_type type;
  below->clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL);
  if (to && type == CL_COMMAND_NDRANGE_KERNEL) *(cl_ulong *)to = 0;
#endif
  return status;
}

/* NVIDIA reports 256 for every kernel, and runs as many as its registers allow: here 512. */
static cl_int group_info(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name, size_t room, void *to,
                         size_t *size) {
  cl_int status = below->clGetKernelWorkGroupInfo(kernel, device, name, room, to, size);
  if (to && name == CL_KERNEL_WORK_GROUP_SIZE) *(size_t *)to = 256;
  return status;
}

static cl_int enqueue(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                      const size_t *global, const size_t *local, cl_uint waits, const cl_event *list, cl_event *event) {
  size_t items = 1;
  for (cl_uint at = 0; local && at < dimensions; at++) items *= local[at];
  if (items > 512) return CL_OUT_OF_RESOURCES;
  return below->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, waits, list, event);
}

static void replace(void) {
  own.clGetEventProfilingInfo = stamp;
#ifdef FEW_REGISTERS
  own.clGetKernelWorkGroupInfo = group_info;
  own.clEnqueueNDRangeKernel = enqueue;
#endif
}
