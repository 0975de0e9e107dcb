export const timing = {
  "clock_ms(": `static double clock_ms(void) {
#ifdef _WIN32
  return clock() * 1e3 / CLOCKS_PER_SEC;
#else
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
#endif
}`,

  "stamp(": `// 0 where the driver has none.
static cl_ulong stamp(cl_event event, cl_profiling_info name) {
  cl_ulong nanoseconds = 0;
  clGetEventProfilingInfo(event, name, sizeof nanoseconds, &nanoseconds, NULL);
  return nanoseconds;
}

static double ms_between(cl_ulong start, cl_ulong end) {
  return (cl_long)(end - start) / 1e6;
}

// A device's timer and the host's differ a little, in rate and in resolution.
static int may_be_within(double shorter_ms, double longer_ms) {
  return shorter_ms <= longer_ms * 1.25 + 0.1;
}`,

  "stamps_keep_time(": `// Whether the stamps count nanoseconds: rusticl's stand still, and Apple's count ticks. The clock brackets two writes
// with a pause between them, and so bounds the time from one stamp to the other.
static int stamps_keep_time(void) {
  cl_int status, word = 0;
  cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof word, NULL, &status);
  double before[2], after[2], stamped;
  cl_ulong ends[2];
  require(status, "clCreateBuffer", "the timer's test");
  for (int i = 0; i < 2; i++) {
    cl_event event;
    do before[i] = clock_ms();
    while (i == 1 && before[1] < after[0] + 5);
    require(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, sizeof word, &word, 0, NULL, &event), "clEnqueueWriteBuffer",
            "the timer's test");
    clWaitForEvents(1, &event);
    after[i] = clock_ms();
    ends[i] = stamp(event, CL_PROFILING_COMMAND_END);
    clReleaseEvent(event);
  }
  clReleaseMemObject(buffer);
  stamped = ms_between(ends[0], ends[1]);
  return may_be_within(before[1] - after[0], stamped) && may_be_within(stamped, after[1] - before[0]);
}`,
};
