import type { ScalarName, Value } from "@clplay/protocol";
import { roundedTo, type Scalar, toValue } from "./scalars.ts";

/** The powers of ten that a double holds exactly. */
const POWERS = Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));

/** `toPrecision` is slow, so it is left for the exponents that arithmetic cannot do exactly. */
function withDigits(value: number, exponent: number, digits: number): number {
  const scale = POWERS[digits - 1 - exponent];
  return scale ? Math.round(value * scale) / scale : Number(value.toPrecision(digits));
}

/** The fewest digits that read back as the same value of the type: 0.1, not 0.10000000149011612. */
export function formatScalar(scalar: Scalar | Value, name: ScalarName): string {
  if (Object.is(scalar, -0)) return "-0";
  if (typeof scalar !== "number" || Number.isSafeInteger(scalar)) return String(scalar);
  if (!Number.isFinite(scalar) || (name !== "half" && name !== "float")) return String(toValue(scalar));
  const exponent = Math.floor(Math.log10(Math.abs(scalar)));
  for (let digits = name === "half" ? 3 : 6; digits < 9; digits++) {
    const short = withDigits(scalar, exponent, digits);
    if (roundedTo(name, short) === scalar) return String(short);
  }
  return String(withDigits(scalar, exponent, 9));
}

/** Six digits, or as many more as it takes to show two after the point. */
export function formatMean(mean: Value): string {
  if (typeof mean !== "number") return mean;
  const size = Math.abs(mean);
  return String(Number(size >= 1e4 && size < 1e20 ? mean.toFixed(2) : mean.toPrecision(6)));
}

/** Reads a value as people type it; undefined if it is none. */
export function parseValue(text: string): Value | undefined {
  if (/^-?\d{1,15}(\.\d+)?$/.test(text)) return Number(text);
  const word = text
    .trim()
    .toLowerCase()
    .replace(/^\u2212/, "-")
    .replace(/^\+/, "");
  if (/^-?nan$/.test(word)) return "nan";
  if (/^-?inf(inity)?$/.test(word)) return word.replace("inity", "");
  if (/^(-?\d+|0x[\da-f]+)$/.test(word))
    return Number.isSafeInteger(Number(word)) ? Number(word) : String(BigInt(word));
  const number = /^-?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?f?$/.test(word) ? Number.parseFloat(word) : Number.NaN;
  return Number.isFinite(number) ? number : undefined;
}
