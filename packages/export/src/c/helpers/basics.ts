import { statusCodes } from "@clplay/protocol/status";
import { filled } from "../../program/text.ts";
import { block } from "../text.ts";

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

  "append(": `// Lengthens a string on the heap, which may start as NULL.
static void append(char **text, const char *more) {
  size_t length = *text ? strlen(*text) : 0;
  char *longer = (char *)realloc(*text, length + strlen(more) + 1);
  if (!longer) fail("out of memory");
  strcpy(longer + length, more);
  *text = longer;
}`,

  "read_data(": `static const char *own_path; // of the running program

static FILE *open_beside(const char *neighbour, const char *name) {
  char *path = NULL;
  append(&path, neighbour);
  char *slash = strrchr(path, '/');
  *(slash ? slash + 1 : path) = 0;
  append(&path, name);
  FILE *file = fopen(path, "rb");
  free(path);
  return file;
}

// Reads a whole file from beside the program or, failing that, from beside this source.
static void read_data(void *into, const char *name, size_t size) {
  FILE *file = open_beside(own_path, name);
  if (!file) file = open_beside(__FILE__, name);
  if (!file) fail("cannot open %s, which belongs beside this program", name);
  if (fread(into, 1, size, file) != size || fgetc(file) != EOF) fail("%s must have %zu bytes", name, size);
  fclose(file);
}`,
};
