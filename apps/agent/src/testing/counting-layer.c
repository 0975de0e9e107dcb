/* An OpenCL layer that adds each build's options to the file LOG. */
#include "layer.h"
#include <stdio.h>

static cl_int build(cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
                    void (*notify)(cl_program, void *), void *data) {
  FILE *log = fopen(LOG, "a");
  fprintf(log, "%s\n", options);
  fclose(log);
  return below->clBuildProgram(program, count, devices, options, notify, data);
}

static void replace(void) { own.clBuildProgram = build; }
