import type { BufferInfo, ScalarName } from "@clplay/protocol";
import { badInput } from "@clplay/protocol/errors";
import { product, scalars, uniformScalar } from "../data/index.ts";
import { type DataFile, headOf, viewOf } from "./data-file.ts";

const MAGIC = "\x93NUMPY";
const MOST_HEADER_BYTES = 2 ** 22;
const MOST_FIELDS = 2 ** 18;
const CODES: Record<ScalarName, string> = {
  char: "i1",
  uchar: "u1",
  short: "i2",
  ushort: "u2",
  int: "i4",
  uint: "u4",
  long: "i8",
  ulong: "u8",
  half: "f2",
  float: "f4",
  double: "f8",
};
const SCALARS = new Map<string, ScalarName>([
  ...Object.entries(CODES).map(([name, code]) => [code, name as ScalarName] as const),
  ["b1", "uchar"],
  ["c8", "float"],
  ["c16", "double"],
]);

/** One scalar of an array's item. */
export interface NpyField {
  path: string;
  scalar: ScalarName;
  offset: number;
  isBigEndian: boolean;
}

const damaged = () => badInput("its header is damaged");

const isShape = (value: unknown): value is number[] =>
  Array.isArray(value) && value.every((size) => Number.isSafeInteger(size) && size >= 0);

/** The header is a Python literal, which differs from JSON in its quotes, tuples and constants. */
function parseLiteral(text: string): Record<string, unknown> {
  const words: Record<string, string> = { "(": "[", ")": "]", True: "true", False: "false", None: "null" };
  const json = text.replace(/'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|,(?= ?[)\]}])|[()L]|True|False|None/g, (token) =>
    /^['"]/.test(token) ? JSON.stringify(token.slice(1, -1)) : (words[token] ?? ""),
  );
  try {
    return { ...JSON.parse(json) };
  } catch {
    throw damaged();
  }
}

/** Flattens a type: a scalar, a complex number, or a record of those, of records and of arrays. */
function itemOf(descr: unknown) {
  const fields: NpyField[] = [];
  let [itemSize, visits] = [0, 0];
  function add(type: unknown, path: string, depth: number): void {
    if (++visits > MOST_FIELDS || depth > 32) throw badInput("its records have too many fields");
    if (Array.isArray(type)) {
      for (const field of type) {
        const [label, inner, shape = []] = Array.isArray(field) ? field : [];
        // A field with a title is named by a pair.
        const name = Array.isArray(label) ? label[1] : label;
        if (typeof name !== "string" || !isShape(shape)) throw damaged();
        for (let at = 0; at < product(shape); at++)
          add(inner, `${path}${path && "."}${name}${shape.length > 0 ? `[${at}]` : ""}`, depth + 1);
      }
      return;
    }
    const [, order, code = ""] = /^([<>|=])(\w+)$/.exec(String(type)) ?? [];
    // Aligned records list their padding as fields with no name.
    if (/^V\d+$/.test(code) && depth > 0 && /(^|\.)$/.test(path)) {
      itemSize += Number(code.slice(1));
      return;
    }
    const scalar = SCALARS.get(code);
    if (!scalar)
      throw badInput(
        `${path ? `its field ${path}` : "it"} has the type ${String(type).slice(0, 20)}, which is not bool, an integer, or a float or complex type of up to 64 bits a part`,
      );
    for (const part of code.startsWith("c") ? ["[0]", "[1]"] : [""]) {
      fields.push({ path: path + part, scalar, offset: itemSize, isBigEndian: order === ">" });
      itemSize += scalars[scalar].size;
    }
  }
  add(descr, "", 0);
  if (fields.length === 0) throw badInput("its records have no fields");
  return { fields, itemSize, isRecord: Array.isArray(descr) };
}

export function parseNpyHeader(file: DataFile) {
  if (file.size < 12 || headOf(file, 6) !== MAGIC) throw badInput("it is not a NumPy .npy or .npz file");
  const view = viewOf(file.read(0, 12));
  const [from, length] = view.getUint8(6) === 1 ? [10, view.getUint16(8, true)] : [12, view.getUint32(8, true)];
  const header = parseLiteral(new TextDecoder().decode(file.read(from, Math.min(length, MOST_HEADER_BYTES))));
  const { shape, descr, fortran_order: isColumnMajor } = header;
  if (!isShape(shape) || typeof isColumnMajor !== "boolean") throw damaged();
  const item = itemOf(descr);
  const start = from + length;
  const needed = product(shape) * item.itemSize;
  if (!(file.size - start >= needed))
    throw badInput(`it is cut off: its shape needs ${needed} bytes, and it has ${Math.max(0, file.size - start)}`);
  return { ...item, shape, start, isColumnMajor };
}

/** The header for a buffer's flat values without padding. A struct of mixed types becomes a structured array. */
export function npyHeader({ layout, count, shape = [count] }: BufferInfo): Uint8Array {
  const scalar = uniformScalar(layout);
  const typeOf = (name: ScalarName) => `'${scalars[name].size === 1 ? "|" : "<"}${CODES[name]}'`;
  const descr = scalar
    ? typeOf(scalar)
    : `[${layout.slots.map((slot) => `('${slot.path}', ${typeOf(slot.scalar)})`).join(", ")}]`;
  const sizes = [...shape.toReversed(), ...(scalar && layout.slots.length > 1 ? [layout.slots.length] : [])];
  const text = `{'descr': ${descr}, 'fortran_order': False, 'shape': (${sizes.join(", ")}${sizes.length === 1 ? "," : ""}), }`;
  const [version, start] = text.length < 65_000 ? [1, 10] : [2, 12];
  const padded = `${text.padEnd(Math.ceil((start + text.length + 1) / 64) * 64 - start - 1)}\n`;
  const length = [0, 8, 16, 24]
    .slice(0, start - 8)
    .map((shift) => String.fromCharCode((padded.length >>> shift) & 0xff));
  return Uint8Array.from(`${MAGIC}${String.fromCharCode(version, 0)}${length.join("")}${padded}`, (character) =>
    character.charCodeAt(0),
  );
}
