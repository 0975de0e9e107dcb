// Capturing changes two things, and hides both: every queue profiles, and a captured launch's event is a stand-in that
// ends only when its results have been read.
#include "capture.h"

static handle made_to_profile(handle queue, const u64 *properties, size_t count) {
  set_item(add_note(queue, QUEUE), 0, "properties", properties, count * sizeof *properties);
  return queue;
}

static handle as_asked(handle queue) {
  forget(queue);
  return queue;
}

handle hook_CreateCommandQueue(handle context, handle device, u64 flags, int *status) {
  handle queue = NULL;
  if (!(flags & QUEUE_PROFILING_ENABLE)) queue = CL(CreateCommandQueue, context, device, flags | QUEUE_PROFILING_ENABLE, status);
  return queue ? made_to_profile(queue, NULL, 0) : as_asked(CL(CreateCommandQueue, context, device, flags, status));
}

handle hook_CreateCommandQueueWithProperties(handle context, handle device, const u64 *given, int *status) {
  u64 list[64] = {QUEUE_PROPERTIES, 0};
  size_t count = 0, used = 2;
  for (; given && given[count] && used < 60; count += 2) {
    if (given[count] == QUEUE_PROPERTIES) list[1] = given[count + 1];
    else list[used++] = given[count], list[used++] = given[count + 1];
  }
  bool must_change = !(list[1] & QUEUE_PROFILING_ENABLE) && used < 60;
  list[1] |= QUEUE_PROFILING_ENABLE;
  handle queue = must_change ? CL(CreateCommandQueueWithProperties, context, device, list, status) : NULL;
  return queue ? made_to_profile(queue, given, given ? count + 1 : 0)
               : as_asked(CL(CreateCommandQueueWithProperties, context, device, given, status));
}

int hook_GetCommandQueueInfo(handle queue, INFO) {
  struct note *note = note_of(queue, QUEUE);
  if (note && note->count && name == QUEUE_PROPERTIES_ARRAY) {
    if (value && size < note->items->size) return INVALID_VALUE;
    if (value && note->items->bytes) memcpy(value, note->items->bytes, note->items->size);
    if (written) *written = note->items->size;
    return 0;
  }
  int status = CL(GetCommandQueueInfo, queue, name, size, value, written);
  if (!status && note && value && name == QUEUE_PROPERTIES) *(u64 *)value &= ~(u64)QUEUE_PROFILING_ENABLE;
  return status;
}

static handle behind(handle event) {
  struct note *note = note_of(event, STAND_IN);
  return note ? note->event : event;
}

int hook_GetEventInfo(handle event, INFO) {
  if (name == EVENT_COMMAND_TYPE) event = behind(event);
  return CL(GetEventInfo, event, name, size, value, written);
}

int hook_GetEventProfilingInfo(handle event, INFO) {
  handle queue = NULL;
  event = behind(event);
  CL(GetEventInfo, event, EVENT_COMMAND_QUEUE, sizeof queue, &queue, NULL);
  return note_of(queue, QUEUE) ? PROFILING_INFO_NOT_AVAILABLE : CL(GetEventProfilingInfo, event, name, size, value, written);
}

int hook_RetainEvent(handle event) {
  struct note *note = note_of(event, STAND_IN);
  if (note) __atomic_add_fetch(&note->references, 1, __ATOMIC_RELAXED);
  return CL(RetainEvent, event);
}

int hook_ReleaseEvent(handle event) {
  struct note *note = note_of(event, STAND_IN);
  if (note && !__atomic_sub_fetch(&note->references, 1, __ATOMIC_ACQ_REL)) {
    CL(ReleaseEvent, note->event);
    forget(event);
  }
  return CL(ReleaseEvent, event);
}
