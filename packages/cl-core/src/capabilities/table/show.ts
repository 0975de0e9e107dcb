import { formatBytes } from "@clplay/protocol/limits";

/** Turns a raw integer into what the reader sees. */
export type Show = (value: bigint) => string;
export type Constants = Readonly<Record<string, number>>;

export const decimal: Show = (value) => `${value}`;
export const hex: Show = (value) => `0x${value.toString(16).toUpperCase()}`;
export const yesOrNo: Show = (value) => (value ? "yes" : "no");
export const version: Show = (value) => `${value >> 22n}.${(value >> 12n) & 0x3ffn}.${value & 0xfffn}`;

export const inUnit =
  (unit: string): Show =>
  (value) =>
    `${value} ${unit}`;

/** The rounded size is for reading; the exact one follows it, so that two sizes never look alike. */
export const byteSize: Show = (value) => `${formatBytes(Number(value))}${value < 1024n ? "" : ` (${value} bytes)`}`;

export const oneOf =
  (constants: Constants, unnamed: Show = hex): Show =>
  (value) =>
    Object.entries(constants).find(([, constant]) => BigInt(constant) === value)?.[0] ?? unnamed(value);

/** Bits that have no name come last, as a number. */
export const anyOf =
  (constants: Constants): Show =>
  (value) => {
    if (value === 0n) return oneOf(constants, () => "none")(value);
    const named = Object.entries(constants).filter(([, bit]) => value & BigInt(bit));
    const rest = named.reduce((bits, [, bit]) => bits & ~BigInt(bit), value);
    return [...named.map(([name]) => name), ...(rest ? [hex(rest)] : [])].join(", ");
  };

/** For a mask with a bit for each core, slot or node. */
export const bitPositions: Show = (value) =>
  [...value.toString(2)]
    .reverse()
    .flatMap((bit, position) => (bit === "1" ? [position] : []))
    .join(", ") || "none";
