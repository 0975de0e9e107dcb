#include "capture.h"

#include <pthread.h>

enum { BUCKETS = 4093 };
static struct note *buckets[BUCKETS];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static struct note **place_of(handle object) {
  struct note **place = &buckets[(uintptr_t)object % BUCKETS];
  while (*place && (*place)->object != object) place = &(*place)->next;
  return place;
}

// With a serial of 0, whichever note it has.
void forget_if(handle object, uintptr_t serial) {
  pthread_mutex_lock(&lock);
  struct note **place = place_of(object), *old = *place;
  if (old && serial && old->serial != serial) old = NULL;
  if (old) *place = old->next;
  pthread_mutex_unlock(&lock);
  if (!old) return;
  while (old->count--) free(old->items[old->count].bytes);
  free(old->items);
  free(old);
}

void forget(handle object) { forget_if(object, 0); }

struct note *add_note(handle object, enum kind kind) {
  static uintptr_t made;
  forget(object);
  struct note *new = object ? calloc(1, sizeof *new) : NULL;
  if (!new) return NULL;
  *new = (struct note){.object = object, .kind = kind};
  pthread_mutex_lock(&lock);
  new->serial = ++made;
  *place_of(object) = new;
  pthread_mutex_unlock(&lock);
  return new;
}

struct note *note_of(handle object, enum kind kind) {
  pthread_mutex_lock(&lock);
  struct note *found = *place_of(object);
  if (found && found->kind != kind) found = NULL;
  pthread_mutex_unlock(&lock);
  return found;
}

void set_item(struct note *note, size_t index, const char *label, const void *bytes, size_t size) {
  if (!note) return;
  if (index >= note->count) {
    struct item *more = realloc(note->items, (index + 1) * sizeof *more);
    if (!more) return;
    note->items = more;
    while (note->count <= index) more[note->count++] = (struct item){NULL, 0, NULL};
  }
  void *copy = bytes ? malloc(size) : NULL;
  if (copy) memcpy(copy, bytes, size);
  free(note->items[index].bytes);
  note->items[index] = (struct item){bytes && !copy ? NULL : label, size, copy};
}
