// The part of `clplay capture` that lives in the application. It tells clplay what it sees, and reads the memory that
// clplay asks for. What any of it means is worked out in ../src/capture.
#define _GNU_SOURCE
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "opencl.h"

// attach.c: the functions that the application would have reached.
const function *table_of(handle object);
#define FIRST(first, ...) first
#define REAL(name, object) ((name##_type *)table_of(object)[name##_slot])
#define CL(name, ...) REAL(name, FIRST(__VA_ARGS__, 0))(__VA_ARGS__)

// notes.c: what is known of the application's objects. A note lasts until its handle is used for another object.
enum kind { MEMORY, SAMPLER, QUEUE, PROGRAM, KERNEL, STAND_IN };

struct item {
  // What the bytes are. NULL for an item that was never set.
  const char *label;
  size_t size;
  void *bytes;
};

struct note {
  struct note *next;
  handle object;
  enum kind kind;
  // Tells it from earlier objects that had the same address.
  uintptr_t serial;
  // A kernel's arguments, a program's kernel names, a sampler's modes or a queue's properties.
  size_t count;
  struct item *items;
  struct tally *tally;
  bool uses_svm;
  // For a stand-in: the kernel's own event, and the application's references.
  handle event;
  int references;
};

struct note *add_note(handle object, enum kind kind);
struct note *note_of(handle object, enum kind kind);
void forget(handle object);
void forget_if(handle object, uintptr_t serial);
// Without bytes, only the size is kept.
void set_item(struct note *note, size_t index, const char *label, const void *bytes, size_t size);

// report.c: a report is a list of fields, each a line "NAME INDEX SIZE" and its bytes. The answer is a list of numbers.
struct report {
  int socket;
};

struct report begin_report(const char *kind);
void put(struct report report, const char *name, size_t index, const void *bytes, size_t size);
void put_text(struct report report, const char *name, size_t index, const char *text);
#define PUT(report, name, index, value) put(report, name, index, &(value), sizeof(value))
void put_info(struct report report, const char *name, size_t index, GetKernelInfo_type *ask, handle object, u32 what);
#define PUT_INFO(report, name, index, ask, object, what) put_info(report, name, index, REAL(ask, object), object, what)
void put_device(struct report report, handle device);
// Waits until clplay has dealt with it. False if that is gone, or has no such answer.
bool end_report(struct report report, void *answer, size_t size);

// programs.c
void report_binaries(handle program);

// shot.c: the capture of one launch.
struct launch {
  handle queue, kernel;
  u32 dimensions;
  const size_t *offset, *global, *local;
  u32 wait_count;
  const handle *waits;
};
int enqueue(const struct launch *launch, handle *event);
// Gives the kernel's event, and the last one of the capture if that is another.
int enqueue_captured(const struct launch *launch, const struct note *kernel, u64 tally, u64 number, handle *event,
                     handle *last);
