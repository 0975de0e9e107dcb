import type { ScalarName, Value } from "@clplay/protocol";
import { badInput } from "@clplay/protocol/errors";
import { bitsOfHalf, halfOf } from "./half.ts";

/** 64-bit integers are bigints, so that they stay exact. */
export type Scalar = number | bigint;

type NumberArray =
  Int8Array | Uint8Array | Int16Array | Uint16Array | Int32Array | Uint32Array | Float32Array | Float64Array;

interface ScalarType {
  size: number;
  /** An integer type's least and greatest values. */
  range?: [bigint, bigint];
  /** Missing where JavaScript has no array that holds the type as numbers. */
  array?: new (
    buffer: ArrayBuffer,
    offset: number,
    length: number,
  ) => NumberArray;
  get(view: DataView, at: number): Scalar;
  /** An integer that is out of range wraps around. */
  set(view: DataView, at: number, value: Scalar): void;
}

const signed = (bits: bigint): [bigint, bigint] => [-(2n ** (bits - 1n)), 2n ** (bits - 1n) - 1n];
const unsigned = (bits: bigint): [bigint, bigint] => [0n, 2n ** bits - 1n];

export const scalars: Record<ScalarName, ScalarType> = {
  char: {
    size: 1,
    range: signed(8n),
    array: Int8Array,
    get: (view, at) => view.getInt8(at),
    set: (view, at, value) => view.setInt8(at, Number(value)),
  },
  uchar: {
    size: 1,
    range: unsigned(8n),
    array: Uint8Array,
    get: (view, at) => view.getUint8(at),
    set: (view, at, value) => view.setUint8(at, Number(value)),
  },
  short: {
    size: 2,
    range: signed(16n),
    array: Int16Array,
    get: (view, at) => view.getInt16(at, true),
    set: (view, at, value) => view.setInt16(at, Number(value), true),
  },
  ushort: {
    size: 2,
    range: unsigned(16n),
    array: Uint16Array,
    get: (view, at) => view.getUint16(at, true),
    set: (view, at, value) => view.setUint16(at, Number(value), true),
  },
  int: {
    size: 4,
    range: signed(32n),
    array: Int32Array,
    get: (view, at) => view.getInt32(at, true),
    set: (view, at, value) => view.setInt32(at, Number(value), true),
  },
  uint: {
    size: 4,
    range: unsigned(32n),
    array: Uint32Array,
    get: (view, at) => view.getUint32(at, true),
    set: (view, at, value) => view.setUint32(at, Number(value), true),
  },
  long: {
    size: 8,
    range: signed(64n),
    get: (view, at) => view.getBigInt64(at, true),
    set: (view, at, value) => view.setBigInt64(at, BigInt(value), true),
  },
  ulong: {
    size: 8,
    range: unsigned(64n),
    get: (view, at) => view.getBigUint64(at, true),
    set: (view, at, value) => view.setBigUint64(at, BigInt(value), true),
  },
  half: {
    size: 2,
    get: (view, at) => halfOf(view.getUint16(at, true)),
    set: (view, at, value) => view.setUint16(at, bitsOfHalf(Number(value)), true),
  },
  float: {
    size: 4,
    array: Float32Array,
    get: (view, at) => view.getFloat32(at, true),
    set: (view, at, value) => view.setFloat32(at, Number(value), true),
  },
  double: {
    size: 8,
    array: Float64Array,
    get: (view, at) => view.getFloat64(at, true),
    set: (view, at, value) => view.setFloat64(at, Number(value), true),
  },
};

export const isFloat = (name: ScalarName) => scalars[name].range === undefined;
export const isWide = (name: ScalarName) => name === "long" || name === "ulong";

/** A number of a size that a 64-bit integer may have, and at which doubles no longer hold every integer. */
export const isPastExact = (value: unknown) =>
  typeof value === "number" && Math.abs(value) >= 2 ** 53 && Math.abs(value) <= 2 ** 64;

export const roundedTo = (name: ScalarName, value: number) =>
  name === "half" ? halfOf(bitsOfHalf(value)) : name === "float" ? Math.fround(value) : value;

const SPECIAL: Record<string, number> = { nan: Number.NaN, inf: Infinity, "-inf": -Infinity };

/** Checks that a type can hold a value. */
export function toScalar(value: Value | bigint, name: ScalarName): Scalar {
  const given = typeof value === "string" ? (SPECIAL[value] ?? BigInt(value)) : value;
  const { range } = scalars[name];
  if (!range) {
    if ((typeof given === "bigint" || Number.isFinite(given)) && !Number.isFinite(roundedTo(name, Number(given))))
      throw badInput(`${value} is out of range for ${name}`);
    return Number(given);
  }
  if (typeof given === "number" && !Number.isInteger(given))
    throw badInput(`${value} is not a whole number, as ${name} needs`);
  if (given < range[0] || given > range[1])
    throw badInput(`${value} is out of range for ${name} (${range[0]} to ${range[1]})`);
  if (typeof given === "number" && !Number.isSafeInteger(given))
    throw badInput(`${value} may have lost digits as a number: write it as a string`);
  return isWide(name) ? BigInt(given) : Number(given);
}

/** As documents and results spell a value. */
export function toValue(scalar: Scalar): Value {
  if (typeof scalar === "bigint") return String(scalar);
  return Number.isFinite(scalar) ? scalar : Number.isNaN(scalar) ? "nan" : scalar > 0 ? "inf" : "-inf";
}
