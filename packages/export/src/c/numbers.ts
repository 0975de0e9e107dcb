import { formatScalar, isFloat, type Scalar, scalars } from "@clplay/experiment/data";
import type { ScalarName } from "@clplay/protocol";
import { type Arithmetic, spaced } from "../program/arithmetic.ts";

const LONG_MAX = 2n ** 63n - 1n;

/** Always a double: with an `f`, C would round the digits once, where clplay rounds them to a double first. */
export function realLiteral(value: Scalar, type: ScalarName = "double"): string {
  const number = Number(value);
  if (Number.isNaN(number)) return "NAN";
  if (!Number.isFinite(number)) return number > 0 ? "INFINITY" : "-INFINITY";
  return formatScalar(number, type).replace(/^-?\d+$/, "$&.0");
}

export function integerLiteral(value: Scalar): string {
  if (value < -LONG_MAX) return "CL_LONG_MIN";
  return value > LONG_MAX ? `${value}u` : String(value);
}

/** A constant of a host type. C has no half, so that is given by its bits. */
export function scalarLiteral(value: Scalar, type: ScalarName): string {
  if (type !== "half") return isFloat(type) ? realLiteral(value, type) : integerLiteral(value);
  const view = new DataView(new ArrayBuffer(2));
  scalars.half.set(view, 0, value);
  return `0x${view.getUint16(0, true).toString(16).padStart(4, "0")}`;
}

/** Converts the value of a C expression to a host type. */
export function converted(expression: string, type: ScalarName): string {
  if (type === "half") return `to_half(${expression})`;
  return `(cl_${type})${/^\w+(\([^()]*\))?$/.test(expression) ? expression : `(${expression})`}`;
}

export const formulaOf = ({ tokens, largest }: Arithmetic) =>
  spaced(
    tokens.map((token) =>
      typeof token === "bigint" ? integerLiteral(token) + (largest >= 2n ** 31n ? "LL" : "") : token,
    ),
  );
