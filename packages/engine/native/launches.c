// Counts and times the launches. One that is not captured makes no system call here.
#include "capture.h"

#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

// One kernel's place in a file that clplay and all of the application's processes share.
struct tally {
  u64 first_wanted, last_wanted, launches, refused, timed, nanoseconds, skipped, skipped_nanoseconds, last_ended;
};

// Timing a launch costs 20 us on NVIDIA. Of a short kernel's many launches, only a sample is timed.
enum { ALWAYS_TIMED = 256, SHORT_NANOSECONDS = 200000, ONE_IN = 16 };

struct timing {
  struct tally *tally;
  u64 number, stands_for;
};

static struct tally *tallies;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static u64 awaited;
static pid_t owner;

#define ADD(counter, amount) __atomic_add_fetch(&(counter), amount, __ATOMIC_RELAXED)
#define LOAD(counter) __atomic_load_n(&(counter), __ATOMIC_RELAXED)

// A driver may call back a moment after the application has seen its last launch end.
static void await_times(void) {
  for (int waited = 0; waited < 100 && LOAD(awaited) && getpid() == owner; waited++) usleep(1000);
}

static void map_tallies(void) {
  const char *path = getenv("CLPLAY_CAPTURE_TALLIES");
  int file = path ? open(path, O_RDWR | O_CLOEXEC) : -1;
  void *mapped = mmap(NULL, (size_t)lseek(file, 0, SEEK_END), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  close(file);
  if (mapped != MAP_FAILED) tallies = mapped;
  owner = getpid();
  atexit(await_times);
}

// Many applications make a kernel for each launch, so a program remembers clplay's answers by name.
static struct tally *find_tally(handle kernel) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, map_tallies);
  handle program = NULL;
  size_t size = 0;
  if (!tallies || CL(GetKernelInfo, kernel, KERNEL_PROGRAM, sizeof program, &program, NULL) ||
      CL(GetKernelInfo, kernel, KERNEL_FUNCTION_NAME, 0, NULL, &size))
    return NULL;
  struct entry {
    u64 tally;
    char name[];
  } *entry = calloc(1, sizeof *entry + size + 1);
  if (!entry) return NULL;
  CL(GetKernelInfo, kernel, KERNEL_FUNCTION_NAME, size, entry->name, NULL);
  pthread_mutex_lock(&lock);
  struct note *note = note_of(program, PROGRAM);
  for (size_t at = 0; note && at < note->count && !entry->tally; at++) {
    struct entry *known = note->items[at].bytes;
    if (known && !strcmp(known->name, entry->name)) entry->tally = known->tally;
  }
  if (!entry->tally) {
    struct report report = begin_report("kernel");
    PUT(report, "program", 0, program);
    put_text(report, "name", 0, entry->name);
    if (end_report(report, &entry->tally, sizeof entry->tally) && note)
      set_item(note, note->count, "kernel", entry, sizeof *entry + size + 1);
  }
  pthread_mutex_unlock(&lock);
  struct tally *tally = &tallies[entry->tally];
  free(entry);
  return tally;
}

static void on_ended(handle event, int status, void *data) {
  struct timing *timing = data;
  struct tally *tally = timing->tally;
  u64 start, end;
  if (status == COMPLETE && !CL(GetEventProfilingInfo, event, PROFILING_COMMAND_START, sizeof start, &start, NULL) &&
      !CL(GetEventProfilingInfo, event, PROFILING_COMMAND_END, sizeof end, &end, NULL) && end >= start) {
    ADD(tally->nanoseconds, end - start);
    ADD(tally->skipped_nanoseconds, (end - start) * timing->stands_for);
    ADD(tally->timed, 1);
    if (timing->number > LOAD(tally->last_ended)) __atomic_store_n(&tally->last_ended, timing->number, __ATOMIC_RELAXED);
  }
  free(timing);
  CL(ReleaseEvent, event);
  ADD(awaited, (u64)-1);
}

int enqueue(const struct launch *it, handle *event) {
  return CL(EnqueueNDRangeKernel, it->queue, it->kernel, it->dimensions, it->offset, it->global, it->local, it->wait_count,
            it->waits, event);
}

int hook_EnqueueNDRangeKernel(handle queue, handle kernel, u32 dimensions, const size_t *offset, const size_t *global,
                              const size_t *local, EVENTS) {
  const struct launch launch = {queue, kernel, dimensions, offset, global, local, wait_count, waits};
  struct note *note = queue && global && dimensions >= 1 && dimensions <= 3 ? note_of(kernel, KERNEL) : NULL;
  struct tally *tally = note ? LOAD(note->tally) : NULL;
  if (note && !tally) __atomic_store_n(&note->tally, tally = find_tally(kernel), __ATOMIC_RELAXED);
  if (!tally) return enqueue(&launch, event);

  u64 number = ADD(tally->launches, 1), timed = LOAD(tally->timed);
  bool is_wanted = number >= tally->first_wanted && number <= tally->last_wanted;
  bool is_sampled = !is_wanted && timed >= ALWAYS_TIMED && LOAD(tally->nanoseconds) < SHORT_NANOSECONDS * timed;
  // An even stride could meet only one of several launches that take turns.
  bool is_skipped = is_sampled && (number * 0x9e3779b97f4a7c15u) > UINT64_MAX / ONE_IN;
  handle own = NULL, last = NULL;
  int status = is_wanted ? enqueue_captured(&launch, note, (u64)(tally - tallies), number, &own, &last)
                         : enqueue(&launch, is_skipped ? event : &own);
  if (status) ADD(tally->refused, 1);
  else if (is_skipped) ADD(tally->skipped, 1);
  if (status || !own) return status;

  struct note *stand_in = event && last ? add_note(last, STAND_IN) : NULL;
  if (stand_in) stand_in->event = own, stand_in->references = 1;
  else if (last) CL(ReleaseEvent, last);
  if (event) *event = stand_in ? last : own, CL(RetainEvent, own);
  struct timing *timing = malloc(sizeof *timing);
  if (!timing) return CL(ReleaseEvent, own);
  *timing = (struct timing){tally, number, is_sampled ? ONE_IN - 1 : 0};
  ADD(awaited, 1);
  if (CL(SetEventCallback, own, COMPLETE, on_ended, timing)) on_ended(own, INVALID_VALUE, timing);
  return 0;
}

int hook_EnqueueTask(handle queue, handle kernel, EVENTS) {
  const size_t one = 1;
  return hook_EnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, &one, wait_count, waits, event);
}
