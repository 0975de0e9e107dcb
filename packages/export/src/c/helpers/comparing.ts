const compareReal = (type: string, bits: string, digits: number, value: (name: string) => string) =>
  String.raw`static void compare_${type}(struct check *check, cl_${type} actual, cl_${type} expected, struct place place) {
  ${bits} a, b;
  memcpy(&a, &actual, sizeof a);
  memcpy(&b, &expected, sizeof b);
  if (is_close(check, ${value("actual")}, ${value("expected")}, ulps_between(a, b, sizeof a))) return;
  if (note_mismatch(check, place)) printf("%.${digits}g, expected %.${digits}g\n", ${value("actual")}, ${value("expected")});
}`;

const compareInteger = (family: string, type: string, format: string, magnitude: string) =>
  String.raw`static void compare_${family}(struct check *check, ${type} actual, ${type} expected, struct place place) {
  cl_ulong a = actual, b = expected;
  double error = (double)(actual > expected ? a - b : b - a);
  if (is_allowed(check, error, ${magnitude}, error)) return;
  if (note_mismatch(check, place)) printf("${format}, expected ${format}\n", actual, expected);
}`;

/** These pass and fail the very values that data/compare.ts does. */
export const comparing = {
  "struct check": `struct check {
  const char *name, *against;
  double abs, rel, ulp;
  int is_writable;
  size_t values, nans, mismatches;
};

static struct check start_check(const char *name, const char *against) {
  struct check check = {name, against, 0, 0, 0, 0, 0, 0, 0};
  return check;
}`,

  "note_mismatch(": `struct place {
  size_t element;
  const char *field;
  int component; // of a vector or an array, else -1
};

static struct place place_of(size_t element, const char *field, int component) {
  struct place place = {element, field, component};
  return place;
}

// Counts a mismatch. For the first ten, starts a line about it and returns 1.
static int note_mismatch(struct check *check, struct place place) {
  if (++check->mismatches > 10) return 0;
  printf("  %s[%zu]%s", check->name, place.element, place.field);
  if (place.component >= 0) printf("[%d]", place.component);
  printf(": ");
  return 1;
}`,

  "is_allowed(": `// A value passes if any of the tolerances allows it.
static int is_allowed(const struct check *check, double error, double magnitude, double ulps) {
  return error <= check->abs || error <= check->rel * magnitude || (check->ulp > 0 && ulps <= check->ulp);
}`,

  "is_close(": `static int is_close(struct check *check, double actual, double expected, double ulps) {
  double error = fabs(actual - expected);
  if (actual == expected) return 1;
  if (isnan(actual) && isnan(expected)) {
    check->nans++;
    return 1;
  }
  if (!isfinite(error)) return 0;
  return is_allowed(check, error, fabs(expected), ulps);
}`,

  "ulps_between(": `// How many steps lie between two floats of some size in bytes, given by their bits.
static double ulps_between(cl_ulong a, cl_ulong b, size_t size) {
  cl_ulong sign = (cl_ulong)1 << (8 * size - 1);
  if ((a ^ b) & sign) return (double)((a & ~sign) + (b & ~sign));
  return (double)(a > b ? a - b : b - a);
}`,

  "compare_half(": compareReal("half", "cl_ushort", 5, (name) => `from_half(${name})`),
  "compare_float(": compareReal("float", "cl_uint", 9, (name) => name),
  "compare_double(": compareReal("double", "cl_ulong", 17, (name) => name),
  "compare_signed(": compareInteger("signed", "long long", "%lld", "fabs((double)expected)"),
  "compare_unsigned(": compareInteger("unsigned", "unsigned long long", "%llu", "(double)expected"),
};
