// app PLATFORM launches        prints the microseconds of a small launch: waited for, and in a batch
// app PLATFORM update BYTES    changes a buffer in place
// app PLATFORM save BYTES      the same, and writes the buffer to a file before and after
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { LAUNCHES = 5000, BATCH = 100 };

static cl_command_queue queue;
static cl_kernel kernel;
static cl_mem memory;

static double microseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1e6 + now.tv_nsec / 1e3;
}

static void launch(size_t global) {
  if (clSetKernelArg(kernel, 0, sizeof memory, &memory)) exit(1);
  if (clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, NULL, 0, NULL, NULL)) exit(1);
}

static double each_launch(int batch) {
  double start = microseconds();
  for (int at = 1; at <= LAUNCHES; at++) {
    launch(64);
    if (at % batch == 0) clFinish(queue);
  }
  return (microseconds() - start) / LAUNCHES;
}

static void save(const char *name, size_t bytes) {
  void *copy = malloc(bytes);
  FILE *file = fopen(name, "wb");
  if (clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, bytes, copy, 0, NULL, NULL) || !fwrite(copy, bytes, 1, file)) exit(1);
  fclose(file);
  free(copy);
}

int main(int count, char **words) {
  cl_platform_id platforms[16];
  cl_device_id device = NULL;
  cl_uint found = 0;
  char name[256];
  clGetPlatformIDs(16, platforms, &found);
  while (found--)
    if (!clGetPlatformInfo(platforms[found], CL_PLATFORM_NAME, sizeof name, name, NULL) && strstr(name, words[1]))
      clGetDeviceIDs(platforms[found], CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  const char *text = "kernel void update(global int *x) { x[get_global_id(0)] += get_global_id(0); }";
  size_t bytes = count > 3 ? strtoul(words[3], NULL, 10) : 256;
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &text, NULL, NULL);
  clBuildProgram(program, 0, NULL, "", NULL, NULL);
  queue = clCreateCommandQueue(context, device, 0, NULL);
  kernel = clCreateKernel(program, "update", NULL);
  memory = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, NULL, NULL);
  clEnqueueFillBuffer(queue, memory, &(int){7}, sizeof(int), 0, bytes, 0, NULL, NULL);
  int saves = !strcmp(words[2], "save");
  if (saves) save("saved/before", bytes);
  launch(bytes / sizeof(int));
  if (saves) save("saved/after", bytes);
  if (clFinish(queue)) return 1;
  if (strcmp(words[2], "launches")) return 0;
  double waited = each_launch(1);
  printf("%f %f\n", waited, each_launch(BATCH));
  return 0;
}
