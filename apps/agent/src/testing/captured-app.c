// An application for `clplay capture`. Each of its arguments names a part to run. It prints what it can observe.
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static const char *self;

#define OK(call) \
  do { \
    cl_int result = (call); \
    if (result) fprintf(stderr, "line %d: %d\n", __LINE__, result), exit(99); \
  } while (0)
#define SET(kernel, index, value) OK(clSetKernelArg(kernel, index, sizeof(value), &(value)))

static cl_program source(cl_context in, const char *text) { return clCreateProgramWithSource(in, 1, &text, NULL, NULL); }

static cl_program built(cl_program program, const char *options) {
  OK(clBuildProgram(program, 0, NULL, options, NULL, NULL));
  return program;
}

static cl_mem ramp(cl_context in, cl_mem_flags flags, int count) {
  int *values = malloc(count * sizeof *values);
  for (int at = 0; at < count; at++) values[at] = at;
  cl_mem memory = clCreateBuffer(in, flags | CL_MEM_COPY_HOST_PTR, count * sizeof *values, values, NULL);
  free(values);
  return memory;
}

static cl_mem part(cl_mem whole, size_t first, size_t count) {
  cl_buffer_region region = {first * 4, count * 4};
  return clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
}

static int element(cl_command_queue on, cl_mem memory, size_t at) {
  int value;
  OK(clEnqueueReadBuffer(on, memory, CL_TRUE, at * 4, 4, &value, 0, NULL, NULL));
  return value;
}

static cl_int launch(cl_command_queue on, cl_kernel kernel, size_t global) {
  return clEnqueueNDRangeKernel(on, kernel, 1, NULL, &global, NULL, 0, NULL, NULL);
}

static void on_ramp(cl_kernel kernel, const char *name) {
  cl_mem x = ramp(context, 0, 64);
  SET(kernel, 0, x);
  OK(launch(queue, kernel, 64));
  printf("%s %d\n", name, element(queue, x, 3));
  clReleaseMemObject(x);
  clReleaseKernel(kernel);
}

static void simple(cl_program program, const char *name) { on_ramp(clCreateKernel(program, name, NULL), name); }

static const char *KINDS =
    "#include \"types.h\"\n"
    "kernel void kinds(global int *out, global const int *same, global int *low, global int *high, global int *apart,\n"
    "    global int *none, local int *tile, Params params, float3 scale, float zero, long big, global Item *items,\n"
    "    global int *hidden, global int *input, read_only image2d_t picture, sampler_t sampler,\n"
    "    write_only image2d_array_t layers) {\n"
    "  int i = get_global_id(0) - 2, l = get_local_id(0);\n"
    "  tile[l] = same[i];\n"
    "  barrier(CLK_LOCAL_MEM_FENCE);\n"
    "  out[i] = tile[7 - l] * FACTOR + (none == 0) + params.add + (int)(scale.z * params.gain) + (int)(big >> 60);\n"
    "  high[i] = -1;\n"
    "  apart[i] = low[256 + i] + (signbit(zero) ? 100 : 0) + input[i];\n"
    "  items[i].b = items[i].a + hidden[i]++;\n"
    "  uint4 pixel = read_imageui(picture, sampler, (float2)(i / 4.0f, 0.5f));\n"
    "  write_imageui(layers, (int4)(i % 4, i / 4 % 2, i / 8, 0), pixel + 1);\n"
    "}\n";

// A clone's launch on an out-of-order queue. It waits for a user event, and then for a write that does too.
static void kinds(void) {
  mkdir("generated", 0700);
  FILE *header = fopen("generated/types.h", "w");
  fputs("typedef struct { char tag; int add; float gain; } Params;\ntypedef struct { int a, b, c; } Item;\n", header);
  fclose(header);
  cl_kernel original = clCreateKernel(built(source(context, KINDS), "-I generated -D FACTOR=3"), "kinds", NULL);
  remove("generated/types.h");

  cl_command_queue unordered = clCreateCommandQueueWithProperties(
      context, device, (cl_queue_properties[]){CL_QUEUE_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0}, NULL);
  static int items[50], late[16], pixels[8];
  for (int at = 0; at < 50; at++) items[at] = at, late[at % 16] = 1000 + at % 16, pixels[at % 8] = 0x01020304 * (at % 8);
  cl_mem twice = ramp(context, 0, 16), pool = ramp(context, 0, 1024);
  cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
  cl_image_desc flat = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 4, .image_height = 2};
  cl_image_desc array = {.image_type = CL_MEM_OBJECT_IMAGE2D_ARRAY, .image_width = 4, .image_height = 2, .image_array_size = 2};
  cl_mem memory[] = {twice, twice, part(pool, 256, 320), part(pool, 512, 128), part(pool, 768, 16), NULL,
                     [11] = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, sizeof items, items, NULL),
                     ramp(context, CL_MEM_HOST_NO_ACCESS, 16), ramp(context, 0, 16),
                     clCreateImage(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, &format, &flat, pixels, NULL),
                     [16] = clCreateImage(context, CL_MEM_WRITE_ONLY, &format, &array, NULL, NULL)};
  for (int at = 0; at < 17; at++)
    if (memory[at] || at == 5) SET(original, at, memory[at]);
  struct {
    char tag;
    int add;
    float gain;
  } params;
  memset(&params, 0, sizeof params);
  params.tag = 'x', params.add = 5, params.gain = 0.1f;
  cl_float3 scale = {{1, 2, 20}};
  float zero = -0.0f;
  cl_long big = (1LL << 61) + 1;
  cl_sampler sampler = clCreateSampler(context, CL_TRUE, CL_ADDRESS_REPEAT, CL_FILTER_NEAREST, NULL);
  OK(clSetKernelArg(original, 6, 32, NULL));
  SET(original, 7, params);
  SET(original, 8, scale);
  SET(original, 9, zero);
  SET(original, 10, big);
  SET(original, 15, sampler);
  cl_kernel clone = clCloneKernel(original, NULL);
  clReleaseKernel(original);

  cl_event gate = clCreateUserEvent(context, NULL), never = clCreateUserEvent(context, NULL), written, done;
  OK(clEnqueueWriteBuffer(unordered, memory[13], CL_FALSE, 0, sizeof late, late, 1, &gate, &written));
  // The launch must not come to wait for this.
  OK(clEnqueueMarkerWithWaitList(unordered, 1, &never, NULL));
  OK(clEnqueueNDRangeKernel(unordered, clone, 1, &(size_t){2}, &(size_t){16}, &(size_t){8}, 2, (cl_event[]){gate, written}, &done));
  OK(clFlush(unordered));
  OK(clSetUserEventStatus(gate, CL_COMPLETE));
  OK(clRetainEvent(done));
  OK(clReleaseEvent(done));
  OK(clWaitForEvents(1, &done));
  printf("kinds %d %d\n", element(queue, twice, 0), element(queue, memory[4], 1));
  // What comes after the launch's event is not among its results.
  OK(clEnqueueWriteBuffer(queue, twice, CL_TRUE, 0, sizeof late, late, 0, NULL, NULL));
  OK(clSetUserEventStatus(never, CL_COMPLETE));
  OK(clFinish(unordered));

  cl_command_type type;
  cl_command_queue_properties flags;
  cl_ulong time;
  OK(clGetEventInfo(done, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL));
  OK(clGetCommandQueueInfo(unordered, CL_QUEUE_PROPERTIES, sizeof flags, &flags, NULL));
  printf("event %x, queue %d, profiling %d\n", type, (int)flags,
         clGetEventProfilingInfo(done, CL_PROFILING_COMMAND_END, sizeof time, &time, NULL));
  OK(clReleaseEvent(done));
}

static const char *BUMP = "kernel void bump(global int *x, global const int *table) { x[get_global_id(0)] += table[1]; }";

static void *bumps(void *count) {
  cl_context own = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue on = clCreateCommandQueue(own, device, 0, NULL);
  cl_program program = built(source(own, BUMP), "");
  cl_mem x = ramp(own, 0, 64), table = ramp(own, CL_MEM_READ_ONLY, 1 << 19);
  for (long at = 0; at < (long)count; at++) {
    cl_kernel kernel;
    OK(clCreateKernelsInProgram(program, 1, &kernel, NULL));
    SET(kernel, 0, x);
    SET(kernel, 1, table);
    OK(launch(on, kernel, 64));
    clReleaseKernel(kernel);
    if (at < 8) OK(clFinish(on));
  }
  printf("bump %d\n", element(on, x, 0));
  return NULL;
}

static void few(void) { bumps((void *)8); }

static void threads(void) {
  pthread_t all[3];
  char command[4200];
  for (int at = 0; at < 3; at++) pthread_create(&all[at], NULL, bumps, (void *)30);
  for (int at = 0; at < 3; at++) pthread_join(all[at], NULL);
  snprintf(command, sizeof command, "%s few", self);
  OK(system(command));
}

static cl_program linked(const char *kernel, const char *helper) {
  cl_program header = source(context, "int helper(int x);"), units[] = {source(context, kernel), source(context, helper)};
  for (int at = 0; at < 2; at++)
    OK(clCompileProgram(units[at], 0, NULL, "", 1, &header, (const char *[]){"lib/helper.h"}, NULL, NULL));
  return clLinkProgram(context, 0, NULL, "", 2, units, NULL, NULL, NULL);
}

static void on_built(cl_program program, void *text) { (void)program, puts(text); }

static void programs(void) {
  cl_program program = built(source(context, "typedef struct { int a, b, c; } Three;\n"
                                             "kernel void loaded(global Three *x, Three y) { x[get_global_id(0) % 21].a = y.c; }"), "");
  size_t size;
  OK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
  unsigned char *binary = malloc(size);
  OK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
  program = built(clCreateProgramWithBinary(context, 1, &device, &size, (const unsigned char **)&binary, NULL, NULL), "");
  free(binary);
  cl_kernel loaded = clCreateKernel(program, "loaded", NULL);
  OK(clSetKernelArg(loaded, 1, 12, (int[]){7, 8, 9}));
  on_ramp(loaded, "loaded");

  simple(linked("#include \"lib/helper.h\"\nkernel void joined(global int *x) { x[get_global_id(0)] = helper(get_global_id(0)); }",
                "#include \"lib/helper.h\"\nint helper(int x) { return x * x; }"), "joined");
  simple(linked("#include \"lib/helper.h\"\n#ifndef N\n#define N 1\n#endif\n"
                "kernel void apart(global int *x) { x[get_global_id(0)] = helper(N); }",
                "#define N 10\nint helper(int x) { return x + N; }"), "apart");
  printf("failed %d\n", clBuildProgram(source(context, "kernel void k() { undeclared = 1; }"), 0, NULL, "-DX=1", on_built, "called back"));
}

static void odd(void) {
  cl_program program = built(source(context, "kernel void idle(global int *x) { if (x[0] == 9) x[1] = 0; }\n"
                                             "kernel void shared(global int *x) { x[0] = 1; }\n"
                                             "kernel void refused(global int *x) { x[0] = 1; }\n"), "");
  simple(program, "idle");
  cl_kernel shared = clCreateKernel(program, "shared", NULL), refused = clCreateKernel(program, "refused", NULL);
  OK(clSetKernelArgSVMPointer(shared, 0, clSVMAlloc(context, CL_MEM_READ_WRITE, 64, 0)));
  printf("shared %d\n", launch(queue, shared, 1));
  cl_mem x = ramp(context, 0, 64);
  SET(refused, 0, x);
  printf("refused %d\n", clEnqueueNDRangeKernel(queue, refused, 1, NULL, &(size_t){64}, &(size_t){7}, 0, NULL, NULL));
  OK(clFinish(queue));
}

// Launches that are right, and that have tripped the library or the driver under it.
static void rare(void) {
  cl_program program = built(source(context, "kernel void texels(global int *x, read_only image1d_buffer_t from) {\n"
                                             "  x[get_global_id(0)] = read_imagei(from, (int)get_global_id(0) / 4).y;\n}\n"
                                             "kernel void latin(global int *x) { x[3] = \"\xe9\"[0] + sizeof \"\xff\" \"1\"; } // caf\xe9\n"
                                             "kernel void empty(global int *x) { x[0] = 1; }\n"
                                             "kernel void cancelled(global int *x) { x[0] = 1; }\n"), "");
  cl_image_desc line = {.image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = 16, .buffer = ramp(context, 0, 100)};
  cl_mem image = clCreateImage(context, CL_MEM_READ_ONLY, &(cl_image_format){CL_RGBA, CL_SIGNED_INT32}, &line, NULL, NULL);
  cl_kernel texels = clCreateKernel(program, "texels", NULL);
  SET(texels, 1, image);
  on_ramp(texels, "texels");
  simple(program, "latin");

  FILE *header = fopen("made.h", "w");
  fputs("#define VALUE 7\n", header);
  fclose(header);
  simple(built(source(context, "#define TEXT(x) #x\n#define HEADER(x) TEXT(x.h)\n#include HEADER(made)\n"
                               "kernel void named(global int *x) { x[3] = VALUE; }"), "-I ."), "named");
  remove("made.h");

  cl_kernel empty = clCreateKernel(program, "empty", NULL), cancelled = clCreateKernel(program, "cancelled", NULL);
  cl_mem x = ramp(context, 0, 64);
  SET(empty, 0, x);
  SET(cancelled, 0, x);
  printf("empty %d\n", launch(queue, empty, 0));
  OK(clFinish(queue));
  cl_event gate = clCreateUserEvent(context, NULL), done;
  OK(clEnqueueTask(queue, cancelled, 1, &gate, &done));
  OK(clSetUserEventStatus(gate, -1));
  printf("cancelled %d\n", clWaitForEvents(1, &done));
  OK(clFinish(queue));
}

static void unsteady(void) {
  cl_kernel kernel = clCreateKernel(built(source(context, "kernel void tick(global int *x) { x[0] = __builtin_readcyclecounter(); }"), ""), "tick", NULL);
  on_ramp(kernel, "tick");
}

// The second launch is the one that crashes.
static void crash(void) {
  cl_kernel kernel = clCreateKernel(built(source(context, "kernel void wild(global int *x) { x[(long)x[0] << 40] = 1; }"), ""), "wild", NULL);
  cl_mem x = ramp(context, 0, 4);
  SET(kernel, 0, x);
  for (int at = 0; at < 2; at++) OK(clEnqueueTask(queue, kernel, 0, NULL, NULL));
  OK(clFinish(queue));
}

int main(int count, char **words) {
  static const struct {
    const char *name;
    void (*run)(void);
  } parts[] = {{"kinds", kinds}, {"threads", threads}, {"few", few}, {"programs", programs}, {"odd", odd}, {"rare", rare},
               {"unsteady", unsteady}, {"crash", crash}};
  cl_platform_id platform;
  self = words[0];
  setvbuf(stdout, NULL, _IONBF, 0);
  OK(clGetPlatformIDs(1, &platform, NULL));
  OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
  context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  queue = clCreateCommandQueue(context, device, 0, NULL);
  for (int word = 1; word < count; word++)
    for (size_t at = 0; at < sizeof parts / sizeof *parts; at++)
      if (!strcmp(words[word], parts[at].name)) parts[at].run();
  return 0;
}
