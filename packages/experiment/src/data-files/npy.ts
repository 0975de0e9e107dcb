import type { Layout } from "@clplay/protocol";
import {
  builtinLayout,
  type Content,
  checkRowLength,
  isPastExact,
  listed,
  product,
  scalars,
  slotAt,
} from "../data/index.ts";
import { type DataFile, type DataTarget, viewOf } from "./data-file.ts";
import { fieldOrder } from "./field-order.ts";
import { type NpyField, parseNpyHeader } from "./npy-header.ts";

function columnMajorIndex(shape: number[], rowMajorIndex: number): number {
  let [index, rest] = [0, rowMajorIndex];
  for (let axis = shape.length - 1; axis >= 0; axis--) {
    const length = shape[axis] as number;
    index = index * length + (rest % length);
    rest = Math.floor(rest / length);
  }
  return index;
}

/** The type of the array's own items. A record keeps its offsets, and has no name. */
export function npyLayout(file: DataFile): Layout {
  const { fields, itemSize, isRecord } = parseNpyHeader(file);
  const slots = fields.map(({ path, scalar, offset }) => ({ path, scalar, offset }));
  const plain = isRecord ? undefined : builtinLayout(`${fields[0]?.scalar}${fields.length > 1 ? 2 : ""}`);
  return plain ?? { type: "", size: itemSize, slots };
}

/** Whether the array's bytes are those of the buffer. */
function isAsOnDevice(fields: NpyField[], itemSize: number, layout: Layout): boolean {
  const width = layout.slots.length;
  if (itemSize * width !== layout.size * fields.length) return false;
  return Array.from({ length: Math.max(width, fields.length) }).every((_, at) => {
    const [field, slot] = [fields[at % fields.length] as NpyField, slotAt(layout, at)];
    const inFile = Math.floor(at / fields.length) * itemSize + field.offset;
    const inBuffer = Math.floor(at / width) * layout.size + slot.offset;
    return !field.isBigEndian && field.scalar === slot.scalar && inFile === inBuffer;
  });
}

export function readNpy(file: DataFile, target: DataTarget): Content {
  const { layout } = target;
  const { fields: stored, itemSize, shape, start, isColumnMajor } = parseNpyHeader(file);
  const width = layout.slots.length;
  const paths = stored.map(({ path }) => path);
  const fields = fieldOrder(paths, target).map((at) => stored[at] as NpyField);
  checkRowLength(fields.length > 1 ? fields.length : shape.length > 1 ? (shape.at(-1) ?? 1) : 1, layout);
  const readers = fields.map((field) => ({ ...field, ...scalars[field.scalar] }));
  const swapped = new DataView(new ArrayBuffer(8));
  // The items that are in memory: those of one fill or, since a row lies all over a file of columns, all of them.
  let [view, firstItem] = [viewOf(file.read(start, isColumnMajor ? product(shape) * itemSize : 0)), 0];
  const converted = listed(layout, product(shape) * fields.length, (index) => {
    const { size, get, offset, isBigEndian } = readers[index % readers.length] as (typeof readers)[number];
    const item = Math.floor(index / readers.length);
    const at = (isColumnMajor ? columnMajorIndex(shape, item) : item - firstItem) * itemSize + offset;
    for (let byte = 0; isBigEndian && byte < size; byte++) swapped.setUint8(byte, view.getUint8(at + size - 1 - byte));
    const value = isBigEndian ? get(swapped, 0) : get(view, at);
    // A stored float is exact, unlike one that was typed.
    return isPastExact(value) ? BigInt(value) : value;
  });
  const isCopy = !isColumnMajor && isAsOnDevice(fields, itemSize, layout);
  const grid = (width > fields.length && shape.at(-1) === width ? shape.slice(0, -1) : shape).toReversed();
  return {
    count: converted.count,
    shape: grid.length > 1 && grid.length <= 3 && product(grid) === converted.count ? grid : undefined,
    fill(out, first) {
      if (isCopy) return out.set(file.read(start + first * layout.size, out.length));
      if (!isColumnMajor) {
        firstItem = Math.floor((first * width) / fields.length);
        const end = Math.ceil(((first + out.length / layout.size) * width) / fields.length);
        view = viewOf(file.read(start + firstItem * itemSize, (end - firstItem) * itemSize));
      }
      converted.fill(out, first);
    },
  };
}
