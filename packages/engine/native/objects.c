// Keeps what OpenCL cannot be asked for later: a kernel's arguments, and which handles are memory or samplers.
#include "capture.h"

// NVIDIA calls this late, when a new object may have the same handle.
static void on_destroyed(handle memory, void *serial) { forget_if(memory, (uintptr_t)serial); }

static handle as_memory(handle memory) {
  struct note *note = add_note(memory, MEMORY);
  if (note && CL(SetMemObjectDestructorCallback, memory, on_destroyed, (void *)note->serial)) forget(memory);
  return memory;
}

// Nothing tells when a sampler is gone, so it is asked now.
static handle as_sampler(handle sampler) {
  u32 modes[3] = {0};
  for (u32 at = 0; sampler && at < 3; at++)
    CL(GetSamplerInfo, sampler, SAMPLER_NORMALIZED_COORDS + at, sizeof *modes, &modes[at], NULL);
  set_item(add_note(sampler, SAMPLER), 0, "sampler", modes, sizeof modes);
  return sampler;
}

static handle as_kernel(handle kernel) {
  add_note(kernel, KERNEL);
  return kernel;
}

#define SPREAD(...) __VA_ARGS__
#define CREATOR(as, name, parameters, ...) \
  handle hook_##name(handle owner, SPREAD parameters, int *status) { return as(CL(name, owner, __VA_ARGS__, status)); }

CREATOR(as_memory, CreateBuffer, (u64 a, size_t b, void *c), a, b, c)
CREATOR(as_memory, CreateBufferWithProperties, (void *a, u64 b, size_t c, void *d), a, b, c, d)
CREATOR(as_memory, CreateSubBuffer, (u64 a, u32 b, void *c), a, b, c)
CREATOR(as_memory, CreateImage, (u64 a, void *b, void *c, void *d), a, b, c, d)
CREATOR(as_memory, CreateImageWithProperties, (void *a, u64 b, void *c, void *d, void *e), a, b, c, d, e)
CREATOR(as_memory, CreateImage2D, (u64 a, void *b, size_t c, size_t d, size_t e, void *f), a, b, c, d, e, f)
CREATOR(as_memory, CreateImage3D, (u64 a, void *b, size_t c, size_t d, size_t e, size_t f, size_t g, void *h), a, b, c, d,
        e, f, g, h)
CREATOR(as_memory, CreateFromGLBuffer, (u64 a, u32 b), a, b)
CREATOR(as_memory, CreateFromGLTexture, (u64 a, u32 b, int c, u32 d), a, b, c, d)
CREATOR(as_memory, CreatePipe, (u64 a, u32 b, u32 c, void *d), a, b, c, d)
CREATOR(as_sampler, CreateSampler, (u32 a, u32 b, u32 c), a, b, c)
CREATOR(as_sampler, CreateSamplerWithProperties, (void *a), a)
CREATOR(as_kernel, CreateKernel, (const char *a), a)

int hook_CreateKernelsInProgram(handle program, u32 room, handle *kernels, u32 *written) {
  u32 own = 0, *count = written ? written : &own;
  int status = CL(CreateKernelsInProgram, program, room, kernels, count);
  for (u32 at = 0; !status && kernels && at < *count; at++) as_kernel(kernels[at]);
  return status;
}

handle hook_CloneKernel(handle kernel, int *status) {
  handle clone = CL(CloneKernel, kernel, status);
  struct note *from = note_of(kernel, KERNEL), *to = add_note(clone, KERNEL);
  if (!from || !to) return clone;
  to->uses_svm = from->uses_svm;
  for (size_t at = 0; at < from->count; at++)
    set_item(to, at, from->items[at].label, from->items[at].bytes, from->items[at].size);
  return clone;
}

int hook_SetKernelArg(handle kernel, u32 index, size_t size, const void *value) {
  int status = CL(SetKernelArg, kernel, index, size, value);
  if (!status) set_item(note_of(kernel, KERNEL), index, value ? "value" : "sizeAlone", value, size);
  return status;
}

int hook_SetKernelArgSVMPointer(handle kernel, u32 index, const void *pointer) {
  int status = CL(SetKernelArgSVMPointer, kernel, index, pointer);
  if (!status) set_item(note_of(kernel, KERNEL), index, "svm", &pointer, sizeof pointer);
  return status;
}

int hook_SetKernelExecInfo(handle kernel, u32 name, size_t size, const void *value) {
  int status = CL(SetKernelExecInfo, kernel, name, size, value);
  struct note *note = note_of(kernel, KERNEL);
  if (!status && note && name == KERNEL_EXEC_INFO_SVM_PTRS) note->uses_svm = size > 0;
  return status;
}
