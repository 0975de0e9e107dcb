// Gets between the loader and the drivers. Nothing is preloaded, so it does not matter how the application finds its loader.
#include "capture.h"

#include <dlfcn.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#define EXPORT __attribute__((visibility("default")))
#define HOOK(slot, result, name, ...) [slot] = (function)hook_##name,
static const function hooks[SLOTS] = {HOOKED(HOOK)};

static const function *below_layer;
static struct patched {
  struct patched *next;
  function *table, original[SLOTS];
} *patched;

const function *table_of(handle object) {
  const function *own = object ? *(function **)object : NULL;
  // Where a process has both kinds of loader, this also keeps a call from being seen twice.
  for (struct patched *each = __atomic_load_n(&patched, __ATOMIC_ACQUIRE); each; each = each->next)
    if (each->table == own) return each->original;
  return below_layer ? below_layer : own;
}

// A loader with layers, such as ocl-icd, finds these two through OPENCL_LAYERS.
EXPORT int clGetLayerInfo(INFO) {
  if (name != LAYER_API_VERSION || (value && size < sizeof(u32))) return INVALID_VALUE;
  if (value) *(u32 *)value = 100;
  if (written) *written = sizeof(u32);
  return 0;
}

EXPORT int clInitLayer(u32 count, const function *below, u32 *own_count, const function **own) {
  if (count < SLOTS) return INVALID_VALUE;
  if (!below_layer) below_layer = below;
  *own_count = SLOTS;
  *own = hooks;
  return 0;
}

static void patch(handle platform) {
  function *table = *(function **)platform;
  char version[1024] = "";
  if (table_of(platform) != (below_layer ? below_layer : table)) return;
  CL(GetPlatformInfo, platform, PLATFORM_VERSION, sizeof version - 1, version, NULL);
  // A table ends with the functions of its driver's version.
  static const struct {
    const char *since;
    size_t slots;
  } ends[] = {{"OpenCL 1.2", 109}, {"OpenCL 2.0", 136}, {"OpenCL 2.1", 144}, {"OpenCL 2.2", 146}, {"OpenCL 3", SLOTS}};
  size_t slots = 0;
  for (size_t at = 0; at < sizeof ends / sizeof *ends; at++)
    if (strcmp(version, ends[at].since) >= 0) slots = ends[at].slots;
  uintptr_t start = (uintptr_t)table & -(uintptr_t)sysconf(_SC_PAGESIZE);
  if (!slots || mprotect((void *)start, (uintptr_t)(table + slots) - start, PROT_READ | PROT_WRITE)) return;
  struct patched *new = calloc(1, sizeof *new);
  if (!new) return;
  *new = (struct patched){.next = patched, .table = table};
  memcpy(new->original, table, slots * sizeof *table);
  __atomic_store_n(&patched, new, __ATOMIC_RELEASE);
  for (size_t slot = 0; slot < slots; slot++)
    if (hooks[slot] && table[slot]) table[slot] = hooks[slot];
}

static void patch_drivers(void) {
  const char *listed = getenv("CLPLAY_CAPTURE_DRIVERS");
  char *names = strdup(listed ? listed : ""), *rest = names;
  for (char *name; (name = strsep(&rest, ":"));) {
    void *driver = *name ? dlopen(name, RTLD_NOW) : NULL;
    void *(*find)(const char *) = driver ? (void *(*)(const char *))dlsym(driver, "clGetExtensionFunctionAddress") : NULL;
    int (*list)(u32, handle *, u32 *) = find ? (int (*)(u32, handle *, u32 *))find("clIcdGetPlatformIDsKHR") : NULL;
    handle platforms[16];
    u32 count = 0;
    if (!list || list(0, NULL, &count) || !count || count > 16 || list(count, platforms, NULL)) continue;
    while (count--) patch(platforms[count]);
  }
  free(names);
}

// One without, such as CUDA's, takes this library for a driver through OCL_ICD_FILENAMES. It has no platform to offer,
// and puts its hooks into the real drivers' tables.
EXPORT void *clGetExtensionFunctionAddress(const char *name) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  (void)name;
  pthread_once(&once, patch_drivers);
  return NULL;
}
