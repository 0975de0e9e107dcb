/** These follow the rules of `@clplay/experiment/verdict`. */
export const judging = {
  "struct tally": `// How many checks had each outcome.
static struct tally {
  int passed, skipped, failed;
} tally;`,

  "note_real(": `// Adds one float's fate to what is known of its buffer.
static void note_real(enum change *change, double now, double before) {
  if (isnan(now) ? isnan(before) : now == before && !signbit(now) == !signbit(before)) return;
  if (*change != VALUES) *change = isnan(now) ? TO_NAN : VALUES;
}`,

  "warn_if_idle(": String.raw`static void warn_if_idle(const struct buffer *buffer, int is_output) {
  if (buffer->change == TO_NAN) printf("  warning: every value that changed in %s is NaN.\n", buffer->name);
  if (buffer->change == NOTHING && is_output) printf("  warning: %s is unchanged after the run.\n", buffer->name);
}`,

  "check_guards(": String.raw`static void check_guards(const struct buffer *buffer, const char *who) {
  cl_uint now[GUARD_BYTES / 4];
  for (int side = 0; buffer->guarded && side < 2; side++) {
    require(clEnqueueReadBuffer(queue, buffer->guarded, CL_TRUE, side * (GUARD_BYTES + buffer->size), GUARD_BYTES, now,
                                0, NULL, NULL),
            "clEnqueueReadBuffer", buffer->name);
    if (memcmp(now, buffer->guards[side], GUARD_BYTES) == 0) continue;
    printf("  %s wrote %s of %s.\n", who, side ? "past the end" : "before the start", buffer->name);
    tally.failed++;
  }
}`,

  "judge(": String.raw`// A match is a pass only if it could have failed.
static void judge(const struct check *check, const struct buffer *buffer) {
  size_t count = check->mismatches;
  enum change own = buffer->change, other = buffer->expected_change;
  int is_written = own == VALUES || other == VALUES || (other == GIVEN && check->is_writable);
  const char *doubt = NULL;
  if (!is_written) doubt = "neither side changed it";
  if (check->nans == check->values || (!is_written && (own == TO_NAN || other == TO_NAN)))
    doubt = "there are only NaNs to compare";
  if (other == ITSELF) doubt = "that is the same run";

  if (count > 0) printf("  %s differs from %s in %zu value%s.\n", check->name, check->against, count, count > 1 ? "s" : "");
  else if (doubt) printf("  warning: %s cannot be compared with %s: %s.\n", check->name, check->against, doubt);
  else printf("  %s matches %s.\n", check->name, check->against);
  ++*(count > 0 ? &tally.failed : doubt ? &tally.skipped : &tally.passed);
}`,

  "lack_device(": String.raw`// A check that cannot be made has failed.
static void lack_device(const struct check *check) {
  printf("  %s is checked against %s, which is not on this machine.\n", check->name, check->against);
  tally.failed++;
}`,

  "print_verdict(": `// RAN means that no fault showed, and that nothing says that the values are right.
static int print_verdict(const struct tally *all) {
  puts(all->failed ? "FAILED" : all->passed && !all->skipped ? "PASSED" : "RAN");
  return all->failed ? EXIT_FAILURE : EXIT_SUCCESS;
}`,
};
