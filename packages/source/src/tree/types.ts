import type { ScalarName } from "@clplay/protocol";

export type Space = "global" | "constant" | "local" | "private" | "generic";

export interface RecordFacts {
  fields: { name: string; type: Type; isPacked: boolean; alignment: number }[];
  isUnion: boolean;
  /** What an attribute asks for, as in a field, or else 1. */
  alignment: number;
  isPacked: boolean;
  /** Declared within a function, so that its name means nothing at that function's start. */
  isLocal: boolean;
}

/** A type without its typedefs. `space` is where an object of the type lies. */
export type Type = { space: Space; isVolatile?: boolean; isConst?: boolean } & (
  | { kind: "number"; scalar: ScalarName; width: number }
  | { kind: "pointer"; to: Type }
  | { kind: "array"; of: Type; length?: number }
  | { kind: "record"; name: string; record?: RecordFacts }
  /** `void`, `bool`, enums, images, samplers, events and atomics. */
  | { kind: "other"; name: string }
);
export type NumberType = Extract<Type, { kind: "number" }>;

export const SCALAR_BYTES: Record<ScalarName, number> = {
  char: 1,
  uchar: 1,
  short: 2,
  ushort: 2,
  int: 4,
  uint: 4,
  long: 8,
  ulong: 8,
  half: 2,
  float: 4,
  double: 8,
};

/** The program uses something that the tree's readers cannot follow. The message completes "Not watched: …". */
export class Unsupported extends Error {}

export const isNamed = (type: Type, name: RegExp) => type.kind === "other" && name.test(type.name);
export const isBufferImage = (type: Type) => isNamed(type, /^image1d_buffer_t$/);
export const isImage = (type: Type) => isNamed(type, /^image\dd\w*_t$/);
export const isSampler = (type: Type) => isNamed(type, /^sampler_t$/);
export const isFloating = (type: Type): type is NumberType =>
  type.kind === "number" && ["half", "float", "double"].includes(type.scalar);
export const pointerTo = (to: Type): Type => ({ kind: "pointer", to, space: "private" });
export const innermost = (type: Type): Type => (type.kind === "array" ? innermost(type.of) : type);

export const bytesOfNumber = ({ scalar, width }: NumberType) => SCALAR_BYTES[scalar] * (width === 3 ? 4 : width);

/** The size of its smallest scalar. */
export function grainOf(type: Type): number {
  const element = innermost(type);
  if (element.kind === "number") return SCALAR_BYTES[element.scalar];
  if (element.kind === "record")
    return Math.min(8, ...(element.record?.fields.map(({ type }) => grainOf(type)) ?? [1]));
  return isNamed(element, /^(bool|void)$/) ? 1 : 4;
}

export function hasName(type: Type): boolean {
  const element = innermost(type);
  return element.kind === "pointer" ? hasName(element.to) : !("name" in element) || element.name !== "";
}

/** As in a cast. Its own address space and qualifiers are left out unless asked for, and `const` always is. */
export function spell(type: Type, isQualified = false, declarator = ""): string {
  const qualifiers = isQualified ? `${type.isVolatile ? "volatile " : ""}__${type.space} ` : "";
  if (type.kind === "array")
    return spell(
      type.of,
      isQualified,
      `${declarator.startsWith("*") ? `(${declarator})` : declarator}[${type.length ?? ""}]`,
    );
  if (type.kind === "pointer") return spell(type.to, true, `*${qualifiers}${declarator}`);
  const name = type.kind === "number" ? `${type.scalar}${type.width > 1 ? type.width : ""}` : type.name;
  if (name === "") throw new Unsupported("it points to a type that has no name");
  return `${qualifiers}${name} ${declarator}`.trimEnd();
}
