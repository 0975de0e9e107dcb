/** What the last place of the fraction is worth, for each exponent. */
const UNITS = Float64Array.from({ length: 32 }, (_, exponent) => 2 ** (Math.max(1, exponent) - 25));

/** Node 20 has no halves, and libraries for them take a microsecond a value. */
export function halfOf(bits: number): number {
  const exponent = (bits >> 10) & 31;
  const fraction = bits & 1023;
  const sign = bits & 0x8000 ? -1 : 1;
  if (exponent === 31) return fraction === 0 ? sign * Infinity : Number.NaN;
  return sign * (exponent === 0 ? fraction : fraction + 1024) * (UNITS[exponent] as number);
}

/** Adding this leaves no bits for a fraction, so the processor rounds to the nearest, and a tie to even. */
const ROUNDER = 2 ** 52;

/** The nearest half. */
export function bitsOfHalf(value: number): number {
  if (Number.isNaN(value)) return 0x7e00;
  const sign = value < 0 || Object.is(value, -0) ? 0x8000 : 0;
  const size = Math.abs(value);
  if (size >= 65_520) return sign | 0x7c00;
  // Counted from the least normal half, 2^-14. A fraction that rounds up carries into it.
  const exponent = Math.max(0, 31 - Math.clz32(size * 2 ** 14));
  return sign | ((exponent << 10) + ((size * 2 ** 24) / (1 << exponent) + ROUNDER - ROUNDER));
}
