/* An OpenCL layer that adds each build's options to the file LOG. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <stdio.h>

static const cl_icd_dispatch *below;
static cl_icd_dispatch own;

static cl_int build(cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
                    void (*notify)(cl_program, void *), void *data) {
  FILE *log = fopen(LOG, "a");
  fprintf(log, "%s\n", options);
  fclose(log);
  return below->clBuildProgram(program, count, devices, options, notify, data);
}

cl_int clGetLayerInfo(cl_layer_info name, size_t room, void *to, size_t *size) {
  if (name != CL_LAYER_API_VERSION) return CL_INVALID_VALUE;
  if (to) *(cl_layer_api_version *)to = CL_LAYER_API_VERSION_100;
  if (size) *size = sizeof(cl_layer_api_version);
  return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch *target, cl_uint *own_entries, const cl_icd_dispatch **table) {
  below = target;
  own.clBuildProgram = build;
  *own_entries = sizeof own / sizeof own.clBuildProgram;
  *table = &own;
  return CL_SUCCESS;
}
