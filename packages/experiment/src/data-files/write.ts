import type { BufferInfo, DataFormat, Layout, Stats } from "@clplay/protocol";
import { encode } from "fast-png";
import { chunksOf, Elements, isDense, scalars } from "../data/index.ts";
import { npyHeader } from "./npy.ts";
import { colourRange, gridOf, toPixels } from "./picture.ts";
import { csvHeader, csvRows } from "./write-csv.ts";

function withoutPadding(layout: Layout, bytes: Uint8Array): Uint8Array {
  if (isDense(layout)) return bytes;
  const kept = layout.slots.flatMap(({ scalar, offset }) =>
    Array.from({ length: scalars[scalar].size }, (_, byte) => offset + byte),
  );
  const packed = new Uint8Array((bytes.length / layout.size) * kept.length);
  for (let start = 0, out = 0; start < bytes.length; start += layout.size)
    for (let at = 0; at < kept.length; at++) packed[out++] = bytes[start + (kept[at] as number)] as number;
  return packed;
}

/** A buffer as a file, a piece at a time. */
export async function* writeDataFile(
  format: DataFormat,
  buffer: BufferInfo & { stats: Stats },
  read: (first: number, count: number) => Promise<Uint8Array> | Uint8Array,
): AsyncGenerator<Uint8Array | string> {
  const { layout } = buffer;
  const [width, height] = gridOf(buffer);
  const pixels = new Uint8ClampedArray(format === "png" ? width * height * 4 : 0);
  if (format === "npy") yield npyHeader(buffer);
  if (format === "csv") yield csvHeader(buffer);
  for (const { first, count } of chunksOf(layout.size, buffer.count)) {
    const bytes = await read(first, count);
    if (format === "raw") yield bytes;
    else if (format === "npy") yield withoutPadding(layout, bytes);
    else if (format === "csv") yield csvRows(buffer, new Elements(layout, bytes), first);
    else toPixels(buffer, new Elements(layout, bytes), colourRange(buffer, buffer.stats), pixels.subarray(first * 4));
  }
  if (format === "png") yield encode({ width, height, data: pixels });
}
