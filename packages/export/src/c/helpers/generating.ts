/** These give the very bits of data/generate.ts. */
export const generating = {
  "add_product(": `// The product is rounded before the sum: a fused multiply-add would give other inputs on other machines.
static double add_product(double base, double a, double b) {
  volatile double product = a * b;
  return base + product;
}`,

  "ramp(": `// Unsigned, so that it wraps around.
static cl_ulong ramp(cl_ulong start, cl_ulong step, size_t index) {
  return start + step * index;
}`,

  "random_word(": `static cl_uint mix(cl_uint x) {
  x = (x ^ (x >> 16)) * 0x85ebca6bu;
  x = (x ^ (x >> 13)) * 0xc2b2ae35u;
  return x ^ (x >> 16);
}

// The same numbers as clplay's, on every machine.
static cl_uint random_word(cl_uint seed, size_t index) {
  return mix(mix(seed) + (cl_uint)(index + 1) * 0x9e3779b9u);
}`,

  "random_real(": `static double random_real(cl_uint seed, size_t index, double min, double max, int bits) {
  return add_product(min, max - min, (random_word(seed, index) >> (32 - bits)) / (double)(1L << bits));
}`,

  "random_integer(": `// From min to max, both included, for types of up to 32 bits.
static cl_long random_integer(cl_uint seed, size_t index, cl_long min, cl_long max) {
  return min + (cl_long)((double)(max - min + 1) * (random_word(seed, index) / 4294967296.0));
}`,

  "random_long(": `// From min to max, both included, for signed and unsigned types of 64 bits.
static cl_ulong random_long(cl_uint seed, size_t index, cl_ulong min, cl_ulong max) {
  cl_ulong bits = (cl_ulong)random_word(seed, index) << 32 | random_word(~seed, index);
  cl_ulong choices = max - min + 1;
  return min + (choices ? bits % choices : bits);
}`,

  "to_half(": `// Rounds to the nearest half, and a tie to the even one.
static cl_half to_half(double value) {
  cl_ulong bits;
  memcpy(&bits, &value, sizeof bits);
  cl_ulong sign = bits >> 48 & 0x8000;
  int exponent = (int)(bits >> 52 & 0x7ff) - 1023;
  if (isnan(value)) return 0x7e00;
  if (exponent > 15) return (cl_half)(sign | 0x7c00);
  if (exponent < -25) return (cl_half)sign;
  int is_subnormal = exponent < -14, dropped = is_subnormal ? 28 - exponent : 42;
  cl_ulong digits = (bits & 0xfffffffffffffu) | 0x10000000000000u;
  cl_ulong rounded = (digits + ((cl_ulong)1 << (dropped - 1)) - 1 + (digits >> dropped & 1)) >> dropped;
  return (cl_half)(sign | (rounded + (is_subnormal ? 0 : (cl_ulong)(exponent + 14) << 10)));
}`,

  "from_half(": `static double from_half(cl_half bits) {
  int exponent = bits >> 10 & 31, digits = bits & 1023;
  double size = exponent == 0 ? digits / 16777216.0 : (digits + 1024) / 33554432.0 * (1u << exponent);
  if (exponent == 31) size = digits ? NAN : INFINITY;
  return bits >> 15 ? -size : size;
}`,
};
