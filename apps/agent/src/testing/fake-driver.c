/* The least that an ICD loader takes for a driver. Macros choose how it misbehaves. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifndef PLATFORMS
#define PLATFORMS 1
#endif
#ifndef DEVICES
#define DEVICES 1
#endif
/* This many of the devices make no context. The others make one, but no program. */
#ifndef REFUSING
#define REFUSING 0
#endif

extern void needed(void);

__attribute__((constructor)) static void load(void) {
#ifdef CRASH
  fputs("no firmware\n", stderr);
  raise(SIGSEGV);
#endif
#ifdef WAIT_FOR
  while (access(WAIT_FOR, F_OK) != 0) usleep(10000);
#endif
#ifdef NEEDS_LIBRARY
  needed();
#endif
}

static void *table[256];
static struct { void **table; } platform = {table}, context = {table}, devices[2] = {{table}, {table}};

static int answer(const void *from, size_t size, void *to, size_t *size_out) {
  if (to) memcpy(to, from, size);
  if (size_out) *size_out = size;
  return 0;
}

static int platform_info(void *self, unsigned name, size_t room, void *to, size_t *size) {
  const char *text = name == 0x0904 ? "cl_khr_icd" : name == 0x0901 ? "OpenCL 1.2" : NAME;
  return answer(text, strlen(text) + 1, to, size);
}

static int device_info(void *self, unsigned name, size_t room, void *to, size_t *size) {
  const unsigned long gpu = 4;
  if (name == 0x1000) return answer(&gpu, sizeof gpu, to, size);
  return name == 0x102b ? answer(NAME " GPU", sizeof NAME " GPU", to, size) : -30;
}

static int device_ids(void *self, unsigned long type, unsigned room, void **to, unsigned *count) {
  for (unsigned at = 0; to && at < DEVICES && at < room; at++) to[at] = &devices[at];
  if (count) *count = DEVICES;
  return DEVICES ? 0 : -1;
}

static void *create_context(void *properties, unsigned count, void **list, void *notify, void *data, int *status) {
  *status = list[0] < (void *)&devices[REFUSING] ? -2 : 0;
  return *status ? NULL : &context;
}

static int release_context(void *self) { return 0; }

static void *create_program(void *self, unsigned count, void *texts, void *sizes, int *status) {
  *status = -6;
  return NULL;
}

int clIcdGetPlatformIDsKHR(unsigned room, void **to, unsigned *count) {
  table[1] = platform_info, table[2] = device_ids, table[3] = device_info, table[4] = create_context;
  table[6] = release_context, table[26] = create_program;
  if (to) *to = &platform;
  if (count) *count = PLATFORMS;
  return PLATFORMS ? 0 : -1001;
}

void *clGetExtensionFunctionAddress(const char *name) {
  if (strcmp(name, "clIcdGetPlatformIDsKHR") == 0) return clIcdGetPlatformIDsKHR;
  return strcmp(name, "clGetPlatformInfo") == 0 ? platform_info : NULL;
}
