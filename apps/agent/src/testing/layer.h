/* What every OpenCL layer needs. The file that includes it defines `replace`, which fills in its own functions. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

static const cl_icd_dispatch *below;
static cl_icd_dispatch own;
static void replace(void);

cl_int clGetLayerInfo(cl_layer_info name, size_t room, void *to, size_t *size) {
  if (name != CL_LAYER_API_VERSION) return CL_INVALID_VALUE;
  if (to) *(cl_layer_api_version *)to = CL_LAYER_API_VERSION_100;
  if (size) *size = sizeof(cl_layer_api_version);
  return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch *target, cl_uint *own_entries, const cl_icd_dispatch **table) {
  below = target;
  replace();
  *own_entries = sizeof own / sizeof own.clBuildProgram;
  *table = &own;
  return CL_SUCCESS;
}
