import type { BufferInfo, Layout, ScalarName } from "@clplay/protocol";
import { badInput } from "@clplay/protocol/errors";
import { type Content, isDense, listed, product, scalars, slotAt, toValue, uniformScalar } from "../data/index.ts";

const MAGIC = "\x93NUMPY";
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

function parseHeader(bytes: Uint8Array) {
  if (bytes.length < 12 || String.fromCharCode(...bytes.subarray(0, 6)) !== MAGIC)
    throw badInput("it is not a NumPy .npy file");
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const [start, length] = bytes[6] === 1 ? [10, view.getUint16(8, true)] : [12, view.getUint32(8, true)];
  const header = new TextDecoder().decode(bytes.subarray(start, start + Math.min(length, 65_536)));
  const [, order, code = ""] = /'descr':\s*'([<>|=])(\w+)'/.exec(header) ?? [];
  const scalar = code === "b1" ? "uchar" : (Object.keys(CODES) as ScalarName[]).find((name) => CODES[name] === code);
  const sizes = /'shape':\s*\(([\d, L]*)\)/.exec(header)?.[1];
  if (!scalar || sizes === undefined) throw badInput("its type is not a plain integer or float type");
  const shape = sizes.match(/\d+/g)?.map(Number) ?? [];
  const data = bytes.subarray(start + length);
  const needed = product(shape) * scalars[scalar].size;
  if (!(data.length >= needed))
    throw badInput(`it is cut off: its shape needs ${needed} bytes, and it has ${data.length}`);
  return { scalar, shape, data, isBigEndian: order === ">", isColumnMajor: /'fortran_order':\s*True/.test(header) };
}

function columnMajorIndex(shape: number[], rowMajorIndex: number): number {
  let [index, rest] = [0, rowMajorIndex];
  for (const length of shape.toReversed())
    [index, rest] = [index * length + (rest % length), Math.floor(rest / length)];
  return index;
}

export function readNpy(bytes: Uint8Array, layout: Layout): Content {
  const { scalar, shape, data, isBigEndian, isColumnMajor } = parseHeader(bytes);
  const { size, get } = scalars[scalar];
  const view = new DataView(data.buffer, data.byteOffset, data.length);
  const swapped = (at: number) => new DataView(Uint8Array.from(data.subarray(at, at + size)).reverse().buffer);
  const content = listed(layout, product(shape), (index) => {
    const at = (isColumnMajor ? columnMajorIndex(shape, index) : index) * size;
    const value = isBigEndian ? get(swapped(at), 0) : get(view, at);
    return typeof value === "bigint" ? value : toValue(value);
  });
  const width = layout.slots.length;
  const grid = (width > 1 && shape.at(-1) === width ? shape.slice(0, -1) : shape).toReversed();
  const isAsOnDevice = !isBigEndian && !isColumnMajor && isDense(layout) && slotAt(layout, 0).scalar === scalar;
  return {
    count: content.count,
    shape: grid.length > 1 && grid.length <= 3 && product(grid) === content.count ? grid : undefined,
    fill: isAsOnDevice
      ? (out, first) => out.set(data.subarray(first * layout.size, first * layout.size + out.length))
      : content.fill,
  };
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
