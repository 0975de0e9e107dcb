// Tells how each program came to be.
#include "capture.h"

static struct report report_on(const char *kind, handle program) {
  struct report report = begin_report(kind);
  PUT(report, "program", 0, program);
  return report;
}

static handle created(handle program, u32 what, const char *name) {
  if (!add_note(program, PROGRAM)) return program;
  struct report report = report_on("program", program);
  if (name) PUT_INFO(report, name, 0, GetProgramInfo, program, what);
  end_report(report, NULL, 0);
  return program;
}

handle hook_CreateProgramWithSource(handle context, u32 count, void *texts, void *sizes, int *status) {
  return created(CL(CreateProgramWithSource, context, count, texts, sizes, status), PROGRAM_SOURCE, "source");
}

handle hook_CreateProgramWithIL(handle context, void *bytes, size_t size, int *status) {
  return created(CL(CreateProgramWithIL, context, bytes, size, status), PROGRAM_IL, "il");
}

handle hook_CreateProgramWithBuiltInKernels(handle context, u32 count, void *devices, void *names, int *status) {
  return created(CL(CreateProgramWithBuiltInKernels, context, count, devices, names, status), 0, NULL);
}

static void tell_binaries(const char *kind, handle program, size_t count, const handle *devices, const size_t *sizes,
                          const void **binaries) {
  struct report report = report_on(kind, program);
  for (size_t at = 0; at < count; at++) {
    PUT(report, "binaryDevice", at, devices[at]);
    put(report, "binary", at, binaries[at], sizes[at]);
  }
  end_report(report, NULL, 0);
}

handle hook_CreateProgramWithBinary(handle context, u32 count, const handle *devices, const size_t *sizes,
                                    const void **binaries, int *statuses, int *status) {
  handle program = CL(CreateProgramWithBinary, context, count, devices, sizes, binaries, statuses, status);
  if (add_note(program, PROGRAM)) tell_binaries("program", program, count, devices, sizes, binaries);
  return program;
}

enum { MOST_DEVICES = 256 };

static size_t devices_of(handle program, handle *devices) {
  size_t size = 0;
  if (!program || CL(GetProgramInfo, program, PROGRAM_DEVICES, MOST_DEVICES * sizeof *devices, devices, &size)) return 0;
  return size / sizeof *devices;
}

// Only on request, since a driver may compile every kernel to answer.
void report_binaries(handle program) {
  handle devices[MOST_DEVICES];
  size_t sizes[MOST_DEVICES], count = devices_of(program, devices);
  void *binaries[MOST_DEVICES];
  if (!count || CL(GetProgramInfo, program, PROGRAM_BINARY_SIZES, count * sizeof *sizes, sizes, NULL)) return;
  for (size_t at = 0; at < count; at++) binaries[at] = malloc(sizes[at]);
  if (!CL(GetProgramInfo, program, PROGRAM_BINARIES, count * sizeof *binaries, binaries, NULL))
    tell_binaries("binaries", program, count, devices, sizes, (const void **)binaries);
  while (count--) free(binaries[count]);
}

int hook_SetProgramSpecializationConstant(handle program, u32 id, size_t size, const void *value) {
  struct report report = report_on("constant", program);
  PUT(report, "id", 0, id);
  put(report, "value", 0, value, size);
  end_report(report, NULL, 0);
  return CL(SetProgramSpecializationConstant, program, id, size, value);
}

// The application waits while clplay reads the headers, which it may delete right afterwards.
static void before_build(const char *kind, handle program, BUILD, u32 count, const handle *inputs, const char **names) {
  handle own[MOST_DEVICES];
  char *folder = realpath(".", NULL);
  struct report report = report_on(kind, program);
  put_device(report, device_count && devices ? *devices : devices_of(program, own) ? *own : NULL);
  put_text(report, "options", 0, options);
  put_text(report, "folder", 0, folder);
  for (u32 at = 0; inputs && at < count; at++) {
    PUT(report, "input", at, inputs[at]);
    if (names) put_text(report, "inputName", at, names[at]);
  }
  end_report(report, NULL, 0);
  free(folder);
}

static void after_build(handle program, int status) {
  handle devices[MOST_DEVICES];
  struct report report = report_on("built", program);
  PUT(report, "status", 0, status);
  for (size_t at = 0, count = status ? devices_of(program, devices) : 0; at < count; at++) {
    size_t size = 0;
    char *log = CL(GetProgramBuildInfo, program, devices[at], PROGRAM_BUILD_LOG, 0, NULL, &size) ? NULL : malloc(size);
    if (log && !CL(GetProgramBuildInfo, program, devices[at], PROGRAM_BUILD_LOG, size, log, NULL))
      put(report, "log", at, log, size);
    free(log);
  }
  end_report(report, NULL, 0);
  // Its kernels are other ones now.
  if (!status) add_note(program, PROGRAM);
}

// A build with a callback may end before its call does, as it does here, where its log is needed.
int hook_BuildProgram(handle program, BUILD, notify done, void *data) {
  before_build("build", program, device_count, devices, options, 0, NULL, NULL);
  int status = CL(BuildProgram, program, device_count, devices, options, NULL, done ? NULL : data);
  after_build(program, status);
  if (done && (!status || status == BUILD_PROGRAM_FAILURE)) done(program, data);
  return status;
}

int hook_CompileProgram(handle program, BUILD, u32 count, const handle *headers, const char **names, notify done,
                        void *data) {
  before_build("build", program, device_count, devices, options, count, headers, names);
  int status = CL(CompileProgram, program, device_count, devices, options, count, headers, names, NULL, done ? NULL : data);
  after_build(program, status);
  if (done && (!status || status == COMPILE_PROGRAM_FAILURE)) done(program, data);
  return status;
}

handle hook_LinkProgram(handle context, BUILD, u32 count, const handle *inputs, notify done, void *data, int *result) {
  int status = 0;
  handle program = CL(LinkProgram, context, device_count, devices, options, count, inputs, NULL, done ? NULL : data, &status);
  before_build("link", program, device_count, devices, options, count, inputs, NULL);
  after_build(program, status);
  if (result) *result = status;
  if (done && program) done(program, data);
  return program;
}
