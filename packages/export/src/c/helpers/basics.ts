import { statusCodes } from "@clplay/protocol/status";
import { block, filled } from "../text.ts";

const statuses = Object.entries(statusCodes).map(([name, code]) => `{${code}, "${name}"}`);

export const basics = {
  "fail(": String.raw`static void fail(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fputs("error: ", stderr);
  vfprintf(stderr, format, arguments);
  fputs("\n", stderr);
  va_end(arguments);
  exit(EXIT_FAILURE);
}`,

  "status_name(": block("static const char *status_name(cl_int status)", [
    ...block("static const struct { cl_int status; const char *name; } names[] =", filled(statuses), "};"),
    "for (size_t i = 0; i < sizeof names / sizeof names[0]; i++)",
    "  if (names[i].status == status) return names[i].name;",
    'return "unknown status";',
  ]).join("\n"),

  "require(": `static void require(cl_int status, const char *call, const char *subject) {
  if (status != CL_SUCCESS) fail("%s failed for %s: %s (%d)", call, subject, status_name(status), status);
}`,

  "allocate(": `static void *allocate(size_t size) {
  void *memory = calloc(size, 1);
  if (!memory) fail("out of memory for %zu bytes", size);
  return memory;
}`,

  "copy_of(": `static void *copy_of(const void *bytes, size_t size) {
  return memcpy(allocate(size), bytes, size);
}`,

  "append(": `// Lengthens a string on the heap, which may start as NULL.
static void append(char **text, const char *more) {
  size_t length = *text ? strlen(*text) : 0;
  char *longer = realloc(*text, length + strlen(more) + 1);
  if (!longer) fail("out of memory");
  strcpy(longer + length, more);
  *text = longer;
}`,
};
