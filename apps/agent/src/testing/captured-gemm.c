// One matrix product through CLBlast, which makes its kernels from joined sources and generated defines.
#define CL_TARGET_OPENCL_VERSION 120
#include <clblast_c.h>
#include <stdio.h>

enum { N = 32 };

int main(void) {
  static float values[N * N];
  cl_platform_id platform;
  cl_device_id device;
  cl_mem a, b, c;
  clGetPlatformIDs(1, &platform, NULL);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  for (int at = 0; at < N * N; at++) values[at] = at % 7 * 0.3f;
  a = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
  b = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
  c = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
  int status = CLBlastSgemm(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, N, N, N, 0.7f, a, 0, N, b, 0, N,
                            0.5f, c, 0, N, &queue, NULL);
  clEnqueueReadBuffer(queue, c, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL);
  printf("%.2f\n", values[0]);
  return status;
}
