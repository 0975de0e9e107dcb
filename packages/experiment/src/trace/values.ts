// Values and the places that they lie in, as a person reads them.
import type { Shape, TracedValue, TraceObject } from "@clplay/protocol";
import { partsOf } from "@clplay/source/trace";
import { formatScalar, type Scalar, scalars, toValue } from "../data/index.ts";

/** A scalar, a pointer's text, or nothing where it is not known. */
export type LeafValue = Scalar | boolean | string | undefined;

export interface TypedValue {
  shape: Shape;
  leafAt(offset: number, shape: Shape): LeafValue;
}

/** An array shows no more elements than a value has noted scalars. */
const MOST_ELEMENTS = 64;

function shownParts(shape: Shape) {
  return [...partsOf(shape.kind === "array" ? { ...shape, length: Math.min(shape.length, MOST_ELEMENTS) } : shape)];
}

export function readLeaf(view: DataView, at: number, shape: Shape): LeafValue {
  return shape.kind === "number" ? scalars[shape.scalar].get(view, at) : view.getUint8(at) !== 0;
}

/** A 64-bit integer is a number where that is exact. */
export function toJson({ shape, leafAt }: TypedValue, offset = 0): TracedValue {
  const parts = shownParts(shape).map(
    (part) => [part.path.slice(1), toJson({ shape: part.shape, leafAt }, offset + part.offset)] as const,
  );
  if (shape.kind === "struct")
    return Object.fromEntries(parts.flatMap(([name, value]) => (name ? [[name, value]] : Object.entries(value ?? {}))));
  if (shape.kind === "vector" || shape.kind === "array") return parts.map(([, value]) => value);
  const leaf = leafAt(offset, shape) ?? null;
  if (typeof leaf === "bigint" && Number.isSafeInteger(Number(leaf))) return Number(leaf);
  return typeof leaf === "number" || typeof leaf === "bigint" ? toValue(leaf) : leaf;
}

export function formatValue({ shape, leafAt }: TypedValue, offset = 0): string {
  const parts = shownParts(shape).map(({ path, ...part }) => {
    const text = formatValue({ shape: part.shape, leafAt }, offset + part.offset);
    return shape.kind === "struct" && path ? `${path.slice(1)}: ${text}` : text;
  });
  if (shape.kind === "vector") return `(${parts.join(", ")})`;
  if (shape.kind === "array") return `[${parts.join(", ")}${shape.length > MOST_ELEMENTS ? ", …" : ""}]`;
  if (shape.kind === "struct") return `{${parts.join(", ")}}`;
  const leaf = leafAt(offset, shape) ?? "?";
  return shape.kind === "number" && (typeof leaf === "number" || typeof leaf === "bigint")
    ? formatScalar(leaf, shape.scalar)
    : String(leaf);
}

/** Where a pointer points. `size` is the device's, of one element of the object. */
export interface Target {
  object: TraceObject;
  size: number;
  offset: number;
}

const innermost = (shape: Shape): Shape => (shape.kind === "array" ? innermost(shape.of) : shape);

/** Whether offsets within the object can be trusted. */
export const isLaidOut = ({ object: { shape, isArgument }, size }: Omit<Target, "offset">) =>
  shape !== undefined && (isArgument ? shape : innermost(shape)).size === size;

const signed = (count: number, unit = "") => (count === 0 ? "" : ` ${count < 0 ? "-" : "+"} ${Math.abs(count)}${unit}`);

/** The way to the part that lies at an offset and fits, where there is one. */
function pathTo(shape: Shape, offset: number, fits: (shape: Shape) => boolean): string | undefined {
  if (offset === 0 && fits(shape)) return "";
  if (shape.kind === "array") {
    const at = Math.floor(offset / shape.of.size);
    const rest = pathTo(shape.of, offset - at * shape.of.size, fits);
    return rest === undefined ? undefined : `[${at}]${rest}`;
  }
  for (const part of partsOf(shape)) {
    const isInside = offset >= part.offset && offset < part.offset + part.shape.size;
    const rest = isInside ? pathTo(part.shape, offset - part.offset, fits) : undefined;
    if (rest !== undefined) return part.path + rest;
  }
  return undefined;
}

function nameOf(target: Target, fits: (shape: Shape) => boolean): string | undefined {
  const { name, shape, isArgument } = target.object;
  if (!shape || !isLaidOut(target)) return undefined;
  const path = pathTo(isArgument ? { kind: "array", of: shape, length: 0, size: 0 } : shape, target.offset, fits);
  return path === undefined ? undefined : name + path;
}

const isArray = ({ isArgument, shape }: TraceObject) => isArgument || shape?.kind === "array";

export function describePointer(target: Target): string {
  const { object, size, offset } = target;
  const isFlat = object.isArgument || (object.shape?.kind === "array" && object.shape.of.kind !== "array");
  if (isFlat && offset % size === 0) return object.name + signed(offset / size);
  const name = nameOf(target, ({ kind }) => kind !== "array");
  return name ? `&${name}` : `${isArray(object) ? "" : "&"}${object.name}${signed(offset, " bytes")}`;
}

/** `bytes` are accessed as a value of that shape. */
export function describeAccess(target: Target, bytes: number, accessed?: Shape): string {
  const { object, size, offset } = target;
  const isAlike = (shape: Shape) =>
    shape.kind === "number"
      ? accessed?.kind === "number" && accessed.scalar === shape.scalar
      : shape.kind === accessed?.kind;
  const name =
    nameOf(target, (shape) => shape.size === bytes && isAlike(shape)) ??
    nameOf(target, (shape) => shape.size === bytes && shape.kind !== "array");
  if (name) return name;
  const [first, last] = [offset / size, (offset + bytes) / size - 1];
  return isArray(object) && Number.isInteger(first) && Number.isInteger(last)
    ? `${object.name}[${first}${last > first ? `..${last}` : ""}]`
    : `*(${isArray(object) ? "" : "&"}${object.name}${signed(offset, " bytes")})`;
}
