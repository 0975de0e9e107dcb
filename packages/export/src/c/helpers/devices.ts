export const devices = {
  "device_at(": `enum { MOST_PLATFORMS = 64, MOST_DEVICES = 64, NAME_SIZE = 1024 };

// NULL if there is no such device.
static cl_device_id device_at(unsigned long platform_index, unsigned long device_index) {
  cl_platform_id platforms[MOST_PLATFORMS];
  cl_device_id devices[MOST_DEVICES];
  cl_uint count = 0;
  require(clGetPlatformIDs(MOST_PLATFORMS, platforms, &count), "clGetPlatformIDs", "this machine");
  if (platform_index >= count || platform_index >= MOST_PLATFORMS) return NULL;
  if (clGetDeviceIDs(platforms[platform_index], CL_DEVICE_TYPE_ALL, MOST_DEVICES, devices, &count)) return NULL;
  return device_index < count && device_index < MOST_DEVICES ? devices[device_index] : NULL;
}`,

  "describe(": `struct description {
  char platform[NAME_SIZE], suffix[NAME_SIZE], name[NAME_SIZE];
  cl_device_type type;
};

// Some drivers pad their names with spaces.
static void trim(char *text) {
  size_t start = strspn(text, " "), length = strlen(text + start);
  while (length > 0 && text[start + length - 1] == ' ') length--;
  memmove(text, text + start, length);
  text[length] = 0;
}

static struct description describe(cl_device_id id) {
  const cl_platform_info icd_suffix = 0x0920;
  struct description about = {"", "", "", 0};
  cl_platform_id platform = NULL;
  clGetDeviceInfo(id, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL);
  clGetDeviceInfo(id, CL_DEVICE_TYPE, sizeof about.type, &about.type, NULL);
  clGetDeviceInfo(id, CL_DEVICE_NAME, NAME_SIZE, about.name, NULL);
  clGetPlatformInfo(platform, CL_PLATFORM_NAME, NAME_SIZE, about.platform, NULL);
  clGetPlatformInfo(platform, icd_suffix, NAME_SIZE, about.suffix, NULL);
  trim(about.name);
  trim(about.platform);
  return about;
}`,

  "find_device(": `// The first device of a type that has these names; NULL stands for any name.
static cl_device_id find_device(cl_device_type type, const char *platform, const char *name) {
  cl_device_id id;
  for (unsigned p = 0; p < MOST_PLATFORMS; p++) {
    for (unsigned d = 0; (id = device_at(p, d)); d++) {
      struct description about = describe(id);
      if (platform && strcmp(platform, about.platform) != 0) continue;
      if ((about.type & type) && (!name || strcmp(name, about.name) == 0)) return id;
    }
  }
  return NULL;
}`,

  "device_named(": `static cl_device_id device_named(const char *platform, const char *name) {
  return find_device(CL_DEVICE_TYPE_ALL, platform, name);
}`,

  "choose_device(": String.raw`static unsigned long index_from(const char *text) {
  return *text && !text[strspn(text, "0123456789")] ? strtoul(text, NULL, 10) : (unsigned long)-1;
}

// The device that the arguments name. With none: the preferred one, else the first GPU, else the first device.
static cl_device_id choose_device(int argc, char **argv, cl_device_id preferred) {
  cl_device_id id = NULL, first = device_named(NULL, NULL);
  if (!first) fail("no OpenCL platform has a device");
  if (argc < 2) {
    id = preferred ? preferred : find_device(CL_DEVICE_TYPE_GPU, NULL, NULL);
    return id ? id : first;
  }
  if (argc < 4) id = device_at(index_from(argv[1]), argc > 2 ? index_from(argv[2]) : 0);
  if (id) return id;
  fprintf(stderr, "usage: %s [PLATFORM [DEVICE]]\nThe choices are:\n", argv[0]);
  for (unsigned p = 0; p < MOST_PLATFORMS; p++) {
    for (unsigned d = 0; (id = device_at(p, d)); d++) {
      struct description about = describe(id);
      fprintf(stderr, "  %u %u  %s (%s)\n", p, d, about.name, about.platform);
    }
  }
  exit(2);
}`,

  "open_device(": String.raw`static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_program program;

static void open_device(cl_device_id chosen) {
  struct description about = describe(chosen);
  cl_int status;
  printf("Device: %s (%s)\n", about.name, about.platform);
  device = chosen;
  context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  require(status, "clCreateContext", about.name);
  queue = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, &status);
  require(status, "clCreateCommandQueue", about.name);
}`,

  "platform_is(": `// Takes a part of the platform's name or its whole ICD suffix, in lower case.
static int platform_is(const char *wanted) {
  struct description about = describe(device);
  for (char *c = about.platform; *c; c++) *c = (char)tolower((unsigned char)*c);
  for (char *c = about.suffix; *c; c++) *c = (char)tolower((unsigned char)*c);
  return strstr(about.platform, wanted) || strcmp(about.suffix, wanted) == 0;
}`,
};
