export const building = {
  "build(": String.raw`// Builds the program and prints its log.
static void build(const char *options) {
  size_t size = 0;
  options = options ? options + strspn(options, " ") : "";
  if (*options) printf("Options: %s\n", options);
  cl_int status = clBuildProgram(program, 1, &device, options, NULL, NULL);
  clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
  char *text = (char *)allocate(size + 1);
  clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, text, NULL);
  if (text[strspn(text, " \r\n")]) printf("Build log:\n%s\n", text);
  free(text);
  require(status, "clBuildProgram", "the program");
}`,

  "build_source(": `// Takes pieces of text that end with NULL.
static void build_source(const char **pieces, const char *options) {
  cl_uint count = 0;
  cl_int status;
  while (pieces[count]) count++;
  program = clCreateProgramWithSource(context, count, pieces, NULL, &status);
  require(status, "clCreateProgramWithSource", "the program");
  build(options);
}`,

  "build_binary(": `// A binary fits only the device and the driver version that made it.
static void build_binary(const unsigned char *bytes, size_t size, const char *options) {
  cl_int status;
  program = clCreateProgramWithBinary(context, 1, &device, &size, &bytes, NULL, &status);
  require(status, "clCreateProgramWithBinary", "the program");
  build(options);
}`,

  "build_among(": String.raw`// A file, a link to a folder or, with neither lines nor a link, a folder.
struct entry {
  const char *path;
  const char **lines;
  const char *link;
};

static int write_entry(const struct entry *entry) {
  if (entry->link) return symlink(entry->link, entry->path) == 0;
  if (!entry->lines) return mkdir(entry->path, 0700) == 0;
  FILE *file = fopen(entry->path, "w");
  if (!file) return 0;
  int ok = 1;
  for (const char **line = entry->lines; *line; line++) ok &= fputs(*line, file) >= 0;
  return fclose(file) == 0 && ok;
}

// The temporary folder of the build under way, and the working directory to go back to.
static struct {
  char *folder;
  const struct entry *entries;
  size_t written;
  int home;
} scratch;

static void leave_scratch(void) {
  if (!scratch.folder) return;
  while (scratch.written > 0) remove(scratch.entries[--scratch.written].path);
  if (fchdir(scratch.home) != 0) perror("going back to the working directory");
  close(scratch.home);
  rmdir(scratch.folder);
  free(scratch.folder);
  scratch.folder = NULL;
}

// Builds in a temporary folder that holds the sources, so that the log has each one's own name and line numbers.
static void build_among(const struct entry *entries, size_t count, const char *text, const char *options) {
  const char *parent = getenv("TMPDIR");
  char *folder = NULL;
  append(&folder, parent && *parent ? parent : "/tmp");
  append(&folder, "/opencl-XXXXXX");
  scratch.home = open(".", O_RDONLY);
  if (!mkdtemp(folder) || chdir(folder) != 0) fail("cannot make the folder %s", folder);
  scratch.folder = folder;
  scratch.entries = entries;
  atexit(leave_scratch);
  while (scratch.written < count) {
    const struct entry *entry = &entries[scratch.written++];
    if (!write_entry(entry)) fail("cannot write %s in %s", entry->path, folder);
  }
  // The comment is new each time, since a driver's cache may not notice that a header has changed.
  const char *pieces[] = {text, "// ", strrchr(folder, '/'), "\n", NULL};
  build_source(pieces, options);
  leave_scratch();
}`,
};
