import type { ImageFormat, Layout, ScalarName } from "@clplay/protocol";
import { scalars } from "./scalars.ts";

const ALIASES: Record<string, string> = { void: "uchar", bool: "uchar", "signed char": "char", unsigned: "uint" };

const componentName = (index: number, width: number) => (width <= 4 ? "xyzw".charAt(index) : `s${index.toString(16)}`);

/** The layout of a scalar or a vector. Only the compiler knows that of any other type. */
export function builtinLayout(typeName: string): Layout | undefined {
  const type =
    (Object.hasOwn(ALIASES, typeName) && ALIASES[typeName]) ||
    typeName.replace(/^unsigned /, "u").replace(/^atomic_/, "");
  const [, name = "", digits] = /^([a-z]+)(2|3|4|8|16)?$/.exec(type) ?? [];
  if (!Object.hasOwn(scalars, name)) return undefined;
  const scalar = name as ScalarName;
  const { size } = scalars[scalar];
  const width = Number(digits ?? 1);
  const slots = Array.from({ length: width }, (_, at) => ({
    path: width > 1 ? componentName(at, width) : "",
    scalar,
    offset: at * size,
  }));
  // A vector of three has the size of four.
  return { type, size: size * (width === 3 ? 4 : width), slots };
}

/** The type in which an image's pixels are stored, and in which its values are given and shown. */
export function pixelType({ order, channelType }: ImageFormat): string {
  const bits = /\d+$/.exec(channelType)?.[0];
  const integer = `${channelType.startsWith("U") ? "u" : ""}${bits === "8" ? "char" : bits === "16" ? "short" : "int"}`;
  const channels = order.length > 4 ? 1 : order.length;
  return `${bits ? integer : channelType === "FLOAT" ? "float" : "half"}${channels > 1 ? channels : ""}`;
}

export function slotAt({ slots }: Layout, index: number): Layout["slots"][number] {
  return slots[index % slots.length] as Layout["slots"][number];
}

/** The one type of all its scalars, if there is one. */
export function uniformScalar(layout: Layout): ScalarName | undefined {
  const { scalar } = slotAt(layout, 0);
  return layout.slots.every((slot) => slot.scalar === scalar) ? scalar : undefined;
}

/** The scalar of a built-in type or vector, by its name. */
export function builtinScalar(type = ""): ScalarName | undefined {
  const layout = builtinLayout(type);
  return layout && uniformScalar(layout);
}

/** Whether its flat values lie one after the other, with no padding. */
export function isDense(layout: Layout): boolean {
  const scalar = uniformScalar(layout);
  return scalar !== undefined && layout.size === layout.slots.length * scalars[scalar].size;
}

/** Such as `y[3].x`. */
export function describeIndex(name: string, layout: Layout, index: number): string {
  const { path } = slotAt(layout, index);
  return `${name}[${Math.floor(index / layout.slots.length)}]${path === "" || path.startsWith("[") ? "" : "."}${path}`;
}

const CHUNK_BYTES = 4 * 2 ** 20;

/** Large buffers are handled a piece at a time, so that no whole copy of one is ever in memory. */
export function* chunksOf(elementSize: number, count: number): Generator<{ first: number; count: number }> {
  const step = Math.max(1, Math.floor(CHUNK_BYTES / elementSize));
  for (let first = 0; first < count; first += step) yield { first, count: Math.min(step, count - first) };
}

export const product = (sizes: number[]) => sizes.reduce((all, size) => all * size, 1);
