import type { BufferInfo, Layout, ScalarName } from "@clplay/protocol";
import { badInput } from "@clplay/protocol/errors";
import { type Content, checkRowLength, isDense, listed, product, scalars, uniformScalar } from "../data/index.ts";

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

/** The one type of a plain array, or the fields of a structured one. */
function fieldsOf(descr: string) {
  const types = descr.startsWith("[")
    ? descr.split(/\)\s*,/).map((field) => /,\s*('[^']*')\s*(\)\s*\])?$/.exec(field)?.[1])
    : [descr];
  let end = 0;
  return types.map((type = "") => {
    const [, order, code] = /^'([<>|=])(\w+)'$/.exec(type) ?? [];
    const scalar = code === "b1" ? "uchar" : (Object.keys(CODES) as ScalarName[]).find((name) => CODES[name] === code);
    if (!scalar) throw badInput("its type is not a plain integer or float type, or a record of those");
    const { size, get } = scalars[scalar];
    end += size;
    return { scalar, size, get, offset: end - size, isBigEndian: order === ">" };
  });
}

function parseHeader(bytes: Uint8Array) {
  if (bytes.length < 12 || String.fromCharCode(...bytes.subarray(0, 6)) !== MAGIC)
    throw badInput("it is not a NumPy .npy file");
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const [start, length] = bytes[6] === 1 ? [10, view.getUint16(8, true)] : [12, view.getUint32(8, true)];
  const header = new TextDecoder().decode(bytes.subarray(start, start + Math.min(length, 65_536)));
  const fields = fieldsOf(/'descr':\s*(\[.*\]|'[^']*')/.exec(header)?.[1] ?? "");
  const sizes = /'shape':\s*\(([\d, L]*)\)/.exec(header)?.[1];
  if (sizes === undefined) throw badInput("its header has no shape");
  const shape = sizes.match(/\d+/g)?.map(Number) ?? [];
  const data = bytes.subarray(start + length);
  const itemSize = fields.reduce((sum, { scalar }) => sum + scalars[scalar].size, 0);
  const needed = product(shape) * itemSize;
  if (!(data.length >= needed))
    throw badInput(`it is cut off: its shape needs ${needed} bytes, and it has ${data.length}`);
  return { fields, itemSize, shape, data, isColumnMajor: /'fortran_order':\s*True/.test(header) };
}

function columnMajorIndex(shape: number[], rowMajorIndex: number): number {
  let [index, rest] = [0, rowMajorIndex];
  for (const length of shape.toReversed())
    [index, rest] = [index * length + (rest % length), Math.floor(rest / length)];
  return index;
}

export function readNpy(bytes: Uint8Array, layout: Layout): Content {
  const { fields, itemSize, shape, data, isColumnMajor } = parseHeader(bytes);
  const width = layout.slots.length;
  checkRowLength(fields.length > 1 ? fields.length : shape.length > 1 ? (shape.at(-1) ?? 1) : 1, layout);
  const view = new DataView(data.buffer, data.byteOffset, data.length);
  const swapped = new DataView(new ArrayBuffer(8));
  const content = listed(layout, product(shape) * fields.length, (index) => {
    const { size, get, offset, isBigEndian } = fields[index % fields.length] as (typeof fields)[number];
    const item = Math.floor(index / fields.length);
    const at = (isColumnMajor ? columnMajorIndex(shape, item) : item) * itemSize + offset;
    for (let byte = 0; isBigEndian && byte < size; byte++) swapped.setUint8(byte, view.getUint8(at + size - 1 - byte));
    return isBigEndian ? get(swapped, 0) : get(view, at);
  });
  const grid = (width > fields.length && shape.at(-1) === width ? shape.slice(0, -1) : shape).toReversed();
  const isAsOnDevice =
    !isColumnMajor &&
    isDense(layout) &&
    fields.every(({ scalar, isBigEndian }) => !isBigEndian && scalar === uniformScalar(layout));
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
