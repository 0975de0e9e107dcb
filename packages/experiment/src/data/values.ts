import type { Layout, NestedValue, ScalarName, Value } from "@clplay/protocol";
import { badInput } from "@clplay/protocol/errors";
import { Elements } from "./elements.ts";
import { type Content, fillWith } from "./fill.ts";
import { slotAt } from "./layout.ts";
import { isWide, scalars, toScalar } from "./scalars.ts";

const isList = (value: NestedValue) => Array.isArray(value);
const isPlain = (value: NestedValue): value is Value => typeof value !== "object";

/** One struct's flat values, from an object of its fields. */
function structValues(fields: NestedValue, layout: Layout, prefix: string): Value[] {
  const isWithin = (path: string, field: string) =>
    path === field || (path.startsWith(field) && ".[".includes(path.charAt(field.length)));
  const slots = layout.slots.filter(({ path }) => prefix === "" || isWithin(path, prefix));
  if (slots.length === 0) throw badInput(`${layout.type} has no field ${prefix}`);
  if (isPlain(fields)) return slots.map(() => fields);
  if (isList(fields)) {
    const flat = fields.flatMap((item, at) =>
      isPlain(item) ? [item] : structValues(item, layout, `${prefix}[${at}]`),
    );
    if (flat.length !== slots.length) throw badInput(`${prefix} takes ${slots.length} values, not ${flat.length}`);
    return flat;
  }
  const given = new Map<object, Value | undefined>();
  for (const [name, value] of Object.entries(fields)) {
    const field = prefix === "" ? name : `${prefix}.${name}`;
    const values = structValues(value, layout, field);
    for (const [at, slot] of slots.filter(({ path }) => isWithin(path, field)).entries()) given.set(slot, values[at]);
  }
  return slots.map((slot) => given.get(slot) ?? 0);
}

/** Lists are flattened, and an object stands for one whole element; the fields that it leaves out are 0. */
const flatten = (value: NestedValue, layout: Layout): Value[] =>
  isPlain(value)
    ? [value]
    : isList(value)
      ? value.flatMap((item) => (isPlain(item) ? item : flatten(item, layout)))
      : structValues(value, layout, "");

/** Numbers in this range need no closer look. */
function safeRange(scalar: ScalarName): number[] {
  const largest = scalar === "half" ? 65_504 : 3e38;
  return scalars[scalar].range?.map(Number) ?? [-largest, largest];
}

/** A list of values, which is checked against the types as it is written. */
export function listed(layout: Layout, length: number, valueAt: (index: number) => Value | bigint): Content {
  const width = layout.slots.length;
  if (length % width !== 0)
    throw badInput(`${length} values do not make whole elements of ${layout.type}, which takes ${width} each`);
  const fill = fillWith(layout, (scalar) => {
    if (isWide(scalar)) return { exact: (index) => toScalar(valueAt(index), scalar) };
    const [low = 0, high = 0] = safeRange(scalar);
    const isInteger = scalars[scalar].range !== undefined;
    return (out, first, slot) => {
      for (let at = slot; at < out.length; at += width) {
        const value = valueAt(first + at);
        const fits = typeof value === "number" && value >= low && value <= high;
        out[at] = fits && (!isInteger || Number.isInteger(value)) ? value : Number(toScalar(value, scalar));
      }
    };
  });
  return { count: length / width, fill };
}

export function valuesContent(values: NestedValue, layout: Layout): Content {
  const flat = flatten(values, layout);
  return listed(layout, flat.length, (index) => flat[index] ?? 0);
}

/** One element. A single value goes into every component. */
export function encodeElement(value: NestedValue | bigint, layout: Layout): Uint8Array {
  const isSingle = typeof value === "bigint" || isPlain(value);
  const flat = isSingle ? layout.slots.map(() => value) : flatten(value, layout);
  if (flat.length !== layout.slots.length)
    throw badInput(`${layout.type} takes ${layout.slots.length} values, not ${flat.length}`);
  const elements = new Elements(layout, new Uint8Array(layout.size));
  for (const [at, item] of flat.entries()) elements.set(at, toScalar(item, slotAt(layout, at).scalar));
  return elements.bytes;
}

/** Rows of three read into `float4` would fill whole elements too, but not the ones that were meant. */
export function checkRowLength(length: number, { type, slots }: Layout): void {
  if (length > 1 && length % slots.length !== 0)
    throw badInput(`its rows have ${length} values, and ${type} takes ${slots.length}`);
}
