export const running = {
  "struct buffer": `enum { GUARD_BYTES = 16384 };

// What kernels did to a buffer. Expected values may instead be GIVEN, or come from the run ITSELF.
enum change { NOTHING, TO_NAN, VALUES, GIVEN, ITSELF };

struct buffer {
  const char *name;
  cl_mem memory;
  size_t size;      // in bytes
  size_t region[3]; // of an image, in pixels
  cl_mem pixels;    // the buffer that an image1d_buffer_t shows
  void *input;      // what every run starts from; zeros until it is filled
  void *expected;
  enum change change, expected_change;
  cl_mem guarded; // the buffer between two guards, which show a write just outside it
  cl_uint guards[2][GUARD_BYTES / 4];
};`,

  "takes_guards(": `// Oclgrind checks each access itself, against the buffer's true size.
static int takes_guards(size_t size) {
  cl_ulong most = 0;
  clGetDeviceInfo(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof most, &most, NULL);
  return size + 2 * GUARD_BYTES <= most && !strstr(describe(device).platform, "Oclgrind");
}`,

  "create_buffer(": `static void create_buffer(struct buffer *buffer, const char *name, size_t size) {
  cl_int status;
  buffer->name = name;
  buffer->size = size;
  buffer->input = allocate(size);
  int has_guards = takes_guards(size);
  buffer->memory = clCreateBuffer(context, CL_MEM_READ_WRITE, size + has_guards * 2 * GUARD_BYTES, NULL, &status);
  require(status, "clCreateBuffer", name);
  buffer->guarded = has_guards ? buffer->memory : NULL;
  if (!has_guards) return;

  // Floats from 1 to 2 that all differ, so that arithmetic on a guard, or a copy of another, changes it.
  static cl_uint noise;
  for (int side = 0; side < 2; side++)
    for (int i = 0; i < GUARD_BYTES / 4; i++) buffer->guards[side][i] = 0x3f810101 | (noise += 0x9e3779b9) >> 9;
  cl_buffer_region region = {GUARD_BYTES, size};
  buffer->memory = clCreateSubBuffer(buffer->guarded, CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
  require(status, "clCreateSubBuffer", name);
}`,

  "upload_buffer(": `static void upload_buffer(const struct buffer *buffer) {
  for (int side = 0; buffer->guarded && side < 2; side++)
    require(clEnqueueWriteBuffer(queue, buffer->guarded, CL_TRUE, side * (GUARD_BYTES + buffer->size), GUARD_BYTES,
                                 buffer->guards[side], 0, NULL, NULL),
            "clEnqueueWriteBuffer", buffer->name);
  require(clEnqueueWriteBuffer(queue, buffer->memory, CL_TRUE, 0, buffer->size, buffer->input, 0, NULL, NULL),
          "clEnqueueWriteBuffer", buffer->name);
}`,

  "download_buffer(": `// The caller frees the result.
static void *download_buffer(const struct buffer *buffer) {
  void *values = allocate(buffer->size);
  require(clEnqueueReadBuffer(queue, buffer->memory, CL_TRUE, 0, buffer->size, values, 0, NULL, NULL),
          "clEnqueueReadBuffer", buffer->name);
  return values;
}`,

  "create_image(": `// An array's layers are its height in 1D, and its depth in 2D.
static void create_image(struct buffer *image, const char *name, cl_mem_object_type kind, cl_channel_order order,
                         cl_channel_type type, size_t width, size_t height, size_t depth, size_t pixel_size) {
  cl_image_format format = {order, type};
  cl_image_desc shape;
  memset(&shape, 0, sizeof shape);
  shape.image_type = kind;
  shape.image_width = width;
  if (kind == CL_MEM_OBJECT_IMAGE2D || kind == CL_MEM_OBJECT_IMAGE2D_ARRAY || kind == CL_MEM_OBJECT_IMAGE3D)
    shape.image_height = height;
  if (kind == CL_MEM_OBJECT_IMAGE3D) shape.image_depth = depth;
  if (kind == CL_MEM_OBJECT_IMAGE1D_ARRAY) shape.image_array_size = height;
  if (kind == CL_MEM_OBJECT_IMAGE2D_ARRAY) shape.image_array_size = depth;
  cl_int status;
  image->name = name;
  image->region[0] = width;
  image->region[1] = height;
  image->region[2] = depth;
  image->size = width * height * depth * pixel_size;
  image->input = allocate(image->size);
  if (kind == CL_MEM_OBJECT_IMAGE1D_BUFFER) {
    shape.buffer = image->pixels = clCreateBuffer(context, CL_MEM_READ_WRITE, image->size, NULL, &status);
    require(status, "clCreateBuffer", name);
  }
  image->memory = clCreateImage(context, CL_MEM_READ_WRITE, &format, &shape, NULL, &status);
  require(status, "clCreateImage", name);
}`,

  "upload_image(": `static void upload_image(const struct buffer *image) {
  const size_t origin[3] = {0, 0, 0};
  require(clEnqueueWriteImage(queue, image->memory, CL_TRUE, origin, image->region, 0, 0, image->input, 0, NULL, NULL),
          "clEnqueueWriteImage", image->name);
}`,

  "download_image(": `// The caller frees the result.
static void *download_image(const struct buffer *image) {
  const size_t origin[3] = {0, 0, 0};
  void *values = allocate(image->size);
  require(clEnqueueReadImage(queue, image->memory, CL_TRUE, origin, image->region, 0, 0, values, 0, NULL, NULL),
          "clEnqueueReadImage", image->name);
  return values;
}`,

  "release_buffer(": `static void release_buffer(struct buffer *buffer) {
  clReleaseMemObject(buffer->memory);
  if (buffer->guarded) clReleaseMemObject(buffer->guarded);
  if (buffer->pixels) clReleaseMemObject(buffer->pixels);
  free(buffer->input);
}`,

  "struct launch": `struct range {
  const char *kernel;
  cl_uint dimensions;
  size_t global[3], local[3], offset[3]; // with a local size of 0, the driver chooses
};

struct launch {
  const char *name;
  const struct range *range;
  cl_kernel kernel;
  cl_sampler *samplers;
  cl_mem *sub_buffers;
  size_t sampler_count, sub_buffer_count;
  cl_ulong runs;
  double stamped_ms, clocked_ms;
  int has_bad_stamps;
};`,

  "create_kernel(": `static void create_kernel(struct launch *launch, const struct range *range) {
  cl_int status;
  memset(launch, 0, sizeof *launch);
  launch->name = range->kernel;
  launch->range = range;
  launch->kernel = clCreateKernel(program, launch->name, &status);
  if (status == CL_INVALID_KERNEL_NAME) {
    // PoCL renames a kernel that has a built-in's name, such as step.
    char *renamed = NULL;
    append(&renamed, "_cl_");
    append(&renamed, launch->name);
    launch->kernel = clCreateKernel(program, renamed, &status);
    free(renamed);
  }
  require(status, "clCreateKernel", launch->name);
}`,

  "set_argument(": `// With no value, it gives a local argument its size.
static void set_argument(struct launch *launch, cl_uint index, size_t size, const void *value) {
  cl_int status = clSetKernelArg(launch->kernel, index, size, value);
  if (status != CL_SUCCESS)
    fail("clSetKernelArg failed for argument %u of %s: %s (%d)", index, launch->name, status_name(status), status);
}`,

  "set_buffer(": `static void set_buffer(struct launch *launch, cl_uint index, const struct buffer *buffer) {
  set_argument(launch, index, sizeof(cl_mem), &buffer->memory);
}`,

  "set_null(": `static void set_null(struct launch *launch, cl_uint index) {
  cl_mem none = NULL;
  set_argument(launch, index, sizeof none, &none);
}`,

  "set_buffer_from(": `// Passes the buffer from an offset in bytes to its end.
static void set_buffer_from(struct launch *launch, cl_uint index, const struct buffer *buffer, size_t offset) {
  cl_int status;
  cl_buffer_region region = {(buffer->guarded ? (size_t)GUARD_BYTES : 0) + offset, buffer->size - offset};
  cl_mem part = clCreateSubBuffer(buffer->guarded ? buffer->guarded : buffer->memory, CL_MEM_READ_WRITE,
                                  CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
  require(status, "clCreateSubBuffer", buffer->name);
  set_argument(launch, index, sizeof part, &part);
  launch->sub_buffers = (cl_mem *)realloc(launch->sub_buffers, (launch->sub_buffer_count + 1) * sizeof part);
  if (!launch->sub_buffers) fail("out of memory");
  launch->sub_buffers[launch->sub_buffer_count++] = part;
}`,

  "set_sampler(": `static void set_sampler(struct launch *launch, cl_uint index, cl_bool normalized, cl_addressing_mode addressing,
                        cl_filter_mode filter) {
  cl_int status;
  cl_sampler sampler = clCreateSampler(context, normalized, addressing, filter, &status);
  require(status, "clCreateSampler", launch->name);
  set_argument(launch, index, sizeof sampler, &sampler);
  launch->samplers = (cl_sampler *)realloc(launch->samplers, (launch->sampler_count + 1) * sizeof sampler);
  if (!launch->samplers) fail("out of memory");
  launch->samplers[launch->sampler_count++] = sampler;
}`,

  "explain_refusal(": `// Ends the program if the launch's sizes tell why the driver would not take it.
static void explain_refusal(const struct launch *launch, cl_int status) {
  const struct range *range = launch->range;
  size_t items = 1, promised = 0;
  int is_uneven = 0;
  if (status != CL_OUT_OF_RESOURCES && status != CL_INVALID_WORK_GROUP_SIZE && status != CL_INVALID_WORK_ITEM_SIZE) return;
  for (cl_uint i = 0; range->local[0] && i < range->dimensions; i++) {
    items *= range->local[i];
    is_uneven |= range->global[i] % range->local[i] != 0;
  }
  clGetKernelWorkGroupInfo(launch->kernel, device, CL_KERNEL_WORK_GROUP_SIZE, sizeof promised, &promised, NULL);
  if (promised && items > promised)
    fail("the driver refused the local size of %s with %s (%d). %zu work-items of this kernel need more registers or other "
         "resources than one group can have. Use a smaller local size: the driver promises %zu work-items",
         launch->name, status_name(status), status, items, promised);
  if (is_uneven && status == CL_INVALID_WORK_GROUP_SIZE)
    fail("the driver refused the local size of %s with %s (%d). It does not divide the global size, and this device or "
         "program allows no smaller last group", launch->name, status_name(status), status);
}`,

  "run_kernel(": `// Runs the kernel once, waits for it and adds up its time.
static void run_kernel(struct launch *launch) {
  const struct range *range = launch->range;
  cl_event event;
  double before = clock_ms(), stamped, clocked;
  cl_int status = clEnqueueNDRangeKernel(queue, launch->kernel, range->dimensions, range->offset, range->global,
                                         range->local[0] ? range->local : NULL, 0, NULL, &event);
  if (status != CL_SUCCESS) explain_refusal(launch, status);
  require(status, "clEnqueueNDRangeKernel", launch->name);
  require(clWaitForEvents(1, &event), "clWaitForEvents", launch->name);
  clocked = clock_ms() - before;
  stamped = ms_between(stamp(event, CL_PROFILING_COMMAND_START), stamp(event, CL_PROFILING_COMMAND_END));
  clReleaseEvent(event);
  if (stamped < 1e-5 || !may_be_within(stamped, clocked)) launch->has_bad_stamps = 1;
  launch->stamped_ms += stamped;
  launch->clocked_ms += clocked;
  launch->runs++;
}`,

  "finish_kernel(": `// Prints the kernel's time, releases it and returns the time.
static double finish_kernel(struct launch *launch) {
  int by_clock = launch->has_bad_stamps || !stamps_keep_time();
  double ms = (by_clock ? launch->clocked_ms : launch->stamped_ms) / launch->runs;
  printf("  %s: %.4f ms", launch->name, ms);
  if (launch->runs > 1) printf(", the mean of %llu steps", (unsigned long long)launch->runs);
  puts(by_clock ? ", by the clock: this driver's profiling stamps disagree with it" : "");
  clReleaseKernel(launch->kernel);
  for (size_t i = 0; i < launch->sampler_count; i++) clReleaseSampler(launch->samplers[i]);
  free(launch->samplers);
  for (size_t i = 0; i < launch->sub_buffer_count; i++) clReleaseMemObject(launch->sub_buffers[i]);
  free(launch->sub_buffers);
  return ms;
}`,
};
