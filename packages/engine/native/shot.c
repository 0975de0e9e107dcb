// Captures one launch without waiting for the device, since the launch may wait for something that the application has
// yet to do. Reads go into its own queue, before and after the kernel, each waiting for the one before. They fill mapped
// files, so what they have read is on disk even if the kernel brings the process down.
#include "capture.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/mman.h>
#include <unistd.h>

// What clplay wants read for one argument: before the kernel, or also after it. A region makes it an image.
struct wanted {
  u64 reads, memory, start, bytes, needs_copy, region[3];
};

struct answer {
  u64 id, needs_binary;
  struct wanted arguments[];
};

struct shot {
  const struct note *kernel;
  struct answer *answer;
  handle context;
  // The launch, with what its next command must wait for.
  struct launch next;
  handle last;
  int status, system_error;
};

struct mapping {
  void *bytes;
  size_t size;
};

static void put_argument(struct report report, size_t at, const struct item *item) {
  if (!item->label) return;
  if (item->bytes) put(report, item->label, at, item->bytes, item->size);
  else PUT(report, item->label, at, item->size);
  handle object = item->bytes && item->size == sizeof(handle) ? *(handle *)item->bytes : NULL;
  struct note *sampler = note_of(object, SAMPLER);
  if (sampler && sampler->count) put(report, "sampler", at, sampler->items->bytes, sampler->items->size);
  u32 type = 0;
  if (!note_of(object, MEMORY) || CL(GetMemObjectInfo, object, MEM_TYPE, sizeof type, &type, NULL)) return;
  PUT(report, "type", at, type);
  PUT_INFO(report, "flags", at, GetMemObjectInfo, object, MEM_FLAGS);
  PUT_INFO(report, "size", at, GetMemObjectInfo, object, MEM_SIZE);
  PUT_INFO(report, "parent", at, GetMemObjectInfo, object, MEM_ASSOCIATED_MEMOBJECT);
  PUT_INFO(report, "start", at, GetMemObjectInfo, object, MEM_OFFSET);
  if (type == MEM_OBJECT_BUFFER || type == MEM_OBJECT_PIPE) return;
  PUT_INFO(report, "format", at, GetImageInfo, object, IMAGE_FORMAT);
  PUT_INFO(report, "width", at, GetImageInfo, object, IMAGE_WIDTH);
  PUT_INFO(report, "height", at, GetImageInfo, object, IMAGE_HEIGHT);
  PUT_INFO(report, "depth", at, GetImageInfo, object, IMAGE_DEPTH);
  PUT_INFO(report, "layers", at, GetImageInfo, object, IMAGE_ARRAY_SIZE);
  PUT_INFO(report, "imageBuffer", at, GetImageInfo, object, IMAGE_BUFFER);
}

static struct answer *ask(const struct launch *launch, const struct note *kernel, u64 tally, u64 number) {
  handle device = NULL;
  size_t sizes = launch->dimensions * sizeof(size_t), size = sizeof(struct answer) + kernel->count * sizeof(struct wanted);
  struct answer *answer = malloc(size);
  if (!answer) return NULL;
  struct report report = begin_report("launch");
  PUT(report, "tally", 0, tally);
  PUT(report, "number", 0, number);
  CL(GetCommandQueueInfo, launch->queue, QUEUE_DEVICE, sizeof device, &device, NULL);
  put_device(report, device);
  put(report, "offset", 0, launch->offset, sizes);
  put(report, "global", 0, launch->global, sizes);
  put(report, "local", 0, launch->local, sizes);
  PUT(report, "argumentCount", 0, kernel->count);
  PUT(report, "usesSvm", 0, kernel->uses_svm);
  PUT_INFO(report, "program", 0, GetKernelInfo, launch->kernel, KERNEL_PROGRAM);
  PUT_INFO(report, "parameterCount", 0, GetKernelInfo, launch->kernel, KERNEL_NUM_ARGS);
  for (size_t at = 0; at < kernel->count; at++) put_argument(report, at, &kernel->items[at]);
  if (end_report(report, answer, size)) return answer;
  free(answer);
  return NULL;
}

static void release_if_complete(handle event, int status, void *unused) {
  (void)unused;
  if (status == COMPLETE) CL(ReleaseEvent, event);
}

// The event is held until it has ended well: PoCL aborts when one that nobody holds fails, as after a cancelled user event.
static void follow(struct shot *shot, handle event) {
  CL(RetainEvent, event);
  if (CL(SetEventCallback, event, COMPLETE, release_if_complete, NULL)) CL(ReleaseEvent, event);
  if (shot->last) CL(ReleaseEvent, shot->last);
  shot->last = event;
  shot->next.wait_count = 1;
  shot->next.waits = &shot->last;
}

// Taking the room first turns a full disk into an error, where it would be a SIGBUS.
static struct mapping *map_file(struct shot *shot, const char *side, size_t index, size_t size) {
  const char *folder = getenv("CLPLAY_CAPTURE_FOLDER");
  char path[4200];
  snprintf(path, sizeof path, "%s/%" PRIu64 "-%s-%zu", folder ? folder : "/dev/null", shot->answer->id, side, index);
  int file = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  struct mapping *mapping = malloc(sizeof *mapping);
  int error = file < 0 || !mapping ? errno : posix_fallocate(file, 0, (off_t)size);
  if (!error) *mapping = (struct mapping){mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0), size};
  if (!error && mapping->bytes == MAP_FAILED) error = errno;
  close(file);
  if (!(shot->system_error = error)) return mapping;
  free(mapping);
  return NULL;
}

static void unmap(handle event, int status, void *data) {
  struct mapping *mapping = data;
  (void)event, (void)status;
  munmap(mapping->bytes, mapping->size);
  free(mapping);
}

#define THEN(shot, name, ...) \
  do { \
    handle event = NULL; \
    shot->status = CL(name, shot->next.queue, __VA_ARGS__, shot->next.wait_count, shot->next.waits, &event); \
    if (!shot->status) follow(shot, event); \
  } while (0)

static bool is_sound(const struct shot *shot) { return !shot->status && !shot->system_error; }

static void read_memory(struct shot *shot, const char *side, size_t index, struct wanted wanted) {
  handle memory = (handle)(uintptr_t)wanted.memory;
  const size_t origin[3] = {0}, region[3] = {wanted.region[0], wanted.region[1], wanted.region[2]};
  struct mapping *mapping = is_sound(shot) ? map_file(shot, side, index, wanted.bytes) : NULL;
  if (!mapping) return;
  handle copy = wanted.needs_copy ? CL(CreateBuffer, shot->context, MEM_READ_WRITE, wanted.bytes, NULL, &shot->status) : NULL;
  if (copy && region[0]) THEN(shot, EnqueueCopyImageToBuffer, memory, copy, origin, region, 0);
  else if (copy) THEN(shot, EnqueueCopyBuffer, memory, copy, wanted.start, 0, wanted.bytes);
  if (!shot->status) THEN(shot, EnqueueReadBuffer, copy ? copy : memory, false, copy ? 0 : wanted.start, wanted.bytes, mapping->bytes);
  if (copy) CL(ReleaseMemObject, copy);
  if (shot->status) unmap(NULL, 0, mapping);
  else CL(SetEventCallback, shot->last, COMPLETE, unmap, mapping);
}

// The last read fetches a 1, which shows that the others are whole. A callback could come too late to say so.
static void read_all(struct shot *shot, const char *side, u64 round) {
  for (size_t at = 0; at < shot->kernel->count; at++)
    if (shot->answer->arguments[at].reads >= round) read_memory(shot, side, at, shot->answer->arguments[at]);
  char one = 1;
  handle mark = is_sound(shot) ? CL(CreateBuffer, shot->context, MEM_COPY_HOST_PTR, 1, &one, &shot->status) : NULL;
  if (!mark) return;
  read_memory(shot, round == 1 ? "began" : "ended", 0, (struct wanted){.memory = (uintptr_t)mark, .bytes = 1});
  CL(ReleaseMemObject, mark);
}

int enqueue_captured(const struct launch *launch, const struct note *kernel, u64 tally, u64 number, handle *event,
                     handle *last) {
  struct shot shot = {.kernel = kernel, .answer = ask(launch, kernel, tally, number), .next = *launch};
  if (!shot.answer) return enqueue(launch, event);
  handle program = NULL;
  if (shot.answer->needs_binary && !CL(GetKernelInfo, launch->kernel, KERNEL_PROGRAM, sizeof program, &program, NULL))
    report_binaries(program);
  shot.status = CL(GetCommandQueueInfo, launch->queue, QUEUE_CONTEXT, sizeof shot.context, &shot.context, NULL);

  read_all(&shot, "before", 1);
  int status = enqueue(&shot.next, event);
  if (!status && *event) {
    CL(RetainEvent, *event);
    follow(&shot, *event);
    read_all(&shot, "after", 2);
  }
  if (!status && shot.last != *event) *last = shot.last;
  else if (shot.last) CL(ReleaseEvent, shot.last);

  if (status || !is_sound(&shot)) {
    struct report report = begin_report("failure");
    PUT(report, "id", 0, shot.answer->id);
    PUT(report, "launchStatus", 0, status);
    PUT(report, "readStatus", 0, shot.status);
    PUT(report, "systemError", 0, shot.system_error);
    end_report(report, NULL, 0);
  }
  free(shot.answer);
  return status;
}
