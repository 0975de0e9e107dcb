import { anyOf, byteSize, type Constants, decimal, inUnit, oneOf, type Show, version, yesOrNo } from "./show.ts";

export interface Integer {
  layout: "integer";
  bytes: 1 | 4 | 8;
  show: Show;
}

export interface Field {
  name: string;
  offset: number;
  type: Integer | { layout: "text"; bytes: number };
}

/** How an answer lies in memory, and how it is shown. The comments say where it goes in a report's entry. */
export type ValueType =
  | Integer
  /** With a separator, the text is a list. */
  | { layout: "text"; separator?: string }
  /** An array in `value`. */
  | { layout: "integers"; each: Integer; separator: string }
  /** Upper-case hexadecimal, in groups of so many bytes. */
  | { layout: "identifier"; groups: number[] }
  /** An address means nothing outside its process, so a report holds the object's name. */
  | { layout: "platform" | "device" }
  /** A detail for each field. */
  | { layout: "structure"; bytes: number; fields: Field[] }
  /** The rest are lists: their length in `value`, and their items in `details`. */
  | { layout: "structures"; item: string; bytes: number; fields: Field[] }
  | { layout: "list"; item: string; each: Integer; endsWithZero?: boolean }
  | { layout: "nameVersions" | "textPointers" | "devices" };

export const uint = (show: Show = decimal): Integer => ({ layout: "integer", bytes: 4, show });
/** Also `size_t`: clplay runs in 64-bit processes only. */
export const ulong = (show: Show = decimal): Integer => ({ layout: "integer", bytes: 8, show });
export const bitField = (constants: Constants) => ulong(anyOf(constants));
export const enumeration = (constants: Constants) => uint(oneOf(constants));
export const integers = (each: Integer, separator = ", "): ValueType => ({ layout: "integers", each, separator });
export const list = (item: string, each: Integer): ValueType => ({ layout: "list", item, each });
/** A list of partition properties, which a driver may end with a zero. */
export const properties = (constants: Constants): ValueType => ({
  layout: "list",
  item: "",
  each: ulong(oneOf(constants)),
  endsWithZero: true,
});
export const separatedBy = (separator: string): ValueType => ({ layout: "text", separator });

/** A structure whose fields have one type. */
export const structure = (type: Integer, ...names: string[]): ValueType => ({
  layout: "structure",
  bytes: names.length * type.bytes,
  fields: names.map((name, at) => ({ name, offset: at * type.bytes, type })),
});

export const UINT = uint();
export const SIZE = ulong();
export const BOOL = uint(yesOrNo);
export const VERSION = uint(version);
export const BYTES_32 = uint(byteSize);
export const BYTES_64 = ulong(byteSize);
export const PIXELS_32 = uint(inUnit("pixels"));
export const PIXELS_64 = ulong(inUnit("pixels"));
export const NANOSECONDS = ulong(inUnit("ns"));
export const TEXT: ValueType = { layout: "text" };
export const NAME_VERSIONS: ValueType = { layout: "nameVersions" };
export const DEVICE: ValueType = { layout: "device" };
export const DEVICES: ValueType = { layout: "devices" };
