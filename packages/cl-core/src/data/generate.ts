import type { Init, Layout, NestedValue, ScalarName, Value } from "@clplay/protocol";
import { badInput } from "@clplay/protocol/errors";
import { Elements, slotAt } from "./layout.ts";
import { isFloat, isWide, type Scalar, toScalar } from "./scalars.ts";

/** Writes some whole elements of a buffer's content, from `firstElement` on. */
export type Fill = (bytes: Uint8Array, firstElement: number) => void;

/** Content, and the size that it brings along. */
export interface Content {
  fill: Fill;
  count?: number;
  shape?: number[];
}

type Generator = (index: number) => Scalar;

/** `generatorFor` is asked once for each slot, for a function of the flat index. */
export function fillWith(layout: Layout, generatorFor: (scalar: ScalarName, slot: number) => Generator): Fill {
  const generators = layout.slots.map(({ scalar }, slot) => generatorFor(scalar, slot));
  const width = generators.length;
  return (bytes, firstElement) => {
    const elements = new Elements(layout, bytes);
    const { dense, length } = elements;
    const first = firstElement * width;
    if (!dense) bytes.fill(0);
    for (const [slot, generate] of generators.entries()) {
      if (dense) for (let at = slot; at < length; at += width) dense[at] = generate(first + at) as number;
      else for (let at = slot; at < length; at += width) elements.set(at, generate(first + at));
    }
  };
}

/** MurmurHash3's last step. */
function mix(word: number): number {
  let x = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  x = Math.imul(x ^ (x >>> 13), 0xc2b2ae35);
  return (x ^ (x >>> 16)) >>> 0;
}

/** Part of the document format: it must give the same numbers for ever, and in exported C. */
export const randomWord = (seed: number, index: number) => mix((mix(seed) + Math.imul(index + 1, 0x9e3779b9)) | 0);

type Random = Extract<Init, { kind: "random" }>;
type Ramp = Extract<Init, { kind: "ramp" }>;

export function randomRange({ min = 0, max }: Random, scalar: ScalarName): [Scalar, Scalar] {
  const range: [Scalar, Scalar] = [
    toScalar(min, scalar),
    toScalar(max ?? (isFloat(scalar) ? 1 : scalar === "char" ? 127 : 255), scalar),
  ];
  if (!(range[0] <= range[1])) throw badInput(`the random min ${range[0]} is above the max ${range[1]}`);
  return range;
}

function random(init: Random, scalar: ScalarName): Generator {
  const { seed = 0 } = init;
  const [low, high] = randomRange(init, scalar);
  const [min, span] = [Number(low), Number(high) - Number(low)];
  if (isFloat(scalar)) return (index) => min + span * ((randomWord(seed, index) >>> 8) / 2 ** 24);
  if (!isWide(scalar)) return (index) => min + Math.floor((span + 1) * (randomWord(seed, index) / 2 ** 32));
  const wide = (index: number) => (BigInt(randomWord(seed, index)) << 32n) | BigInt(randomWord(~seed, index));
  return (index) => BigInt(low) + (wide(index) % (BigInt(high) - BigInt(low) + 1n));
}

export const rampOf = ({ start = 0, step = 1 }: Ramp, scalar: ScalarName): [start: Scalar, step: Scalar] => [
  toScalar(start, scalar),
  toScalar(step, isFloat(scalar) ? "double" : "long"),
];

function ramp(init: Ramp, scalar: ScalarName): Generator {
  const [first, rise] = rampOf(init, scalar);
  if (isWide(scalar)) return (index) => BigInt(first) + BigInt(rise) * BigInt(index);
  const start = Number(first);
  const step = isFloat(scalar) ? Number(rise) : Number(BigInt.asIntN(32, BigInt(rise)));
  return isFloat(scalar) ? (index) => start + step * index : (index) => start + Math.imul(step, index);
}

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
export const flatten = (value: NestedValue, layout: Layout): Value[] =>
  isPlain(value)
    ? [value]
    : isList(value)
      ? value.flatMap((item) => (isPlain(item) ? item : flatten(item, layout)))
      : structValues(value, layout, "");

/** A list of values, which is checked against the types as it is written. */
export function listed(layout: Layout, length: number, valueAt: (index: number) => Value | bigint): Content {
  const width = layout.slots.length;
  if (length % width !== 0)
    throw badInput(`${length} values do not make whole elements of ${layout.type}, which takes ${width} each`);
  return { count: length / width, fill: fillWith(layout, (scalar) => (index) => toScalar(valueAt(index), scalar)) };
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

export function generatedContent(init: Exclude<Init, { kind: "file" }>, layout: Layout): Content {
  switch (init.kind) {
    case "zero":
      return { fill: (bytes) => bytes.fill(0) };
    case "constant": {
      const element = new Elements(layout, encodeElement(init.value, layout));
      const values = layout.slots.map((_, slot) => element.get(slot));
      return { fill: fillWith(layout, (_, slot) => () => values[slot] ?? 0) };
    }
    case "ramp":
      return { fill: fillWith(layout, (scalar) => ramp(init, scalar)) };
    case "random":
      return { fill: fillWith(layout, (scalar) => random(init, scalar)) };
    case "values":
      return valuesContent(init.values, layout);
  }
}
