import { type BufferInfo, type DataFormat, isPacked, type Layout, type Stats } from "@clplay/protocol";
import { encode } from "fast-png";
import { chunksOf, Elements, isDense, scalars } from "../data/index.ts";
import { toHeat } from "./heat.ts";
import { npyHeader } from "./npy-header.ts";
import { gridOf, makeOpaque, rangeOf, toPixels, unpacked, whiteIn } from "./picture.ts";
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

/** How a view draws a buffer. */
export interface Look {
  /** Which part of each element a heat map shows. Without it, the elements are colours. */
  heatSlot?: number;
  hidesAlpha?: boolean;
}

type Measured = BufferInfo & { stats: Stats };
type Read = (first: number, count: number) => Promise<Uint8Array> | Uint8Array;

async function pngOf(buffer: Measured, read: Read, { heatSlot, hidesAlpha }: Look): Promise<Uint8Array> {
  const { layout, stats } = buffer;
  const [width, height] = gridOf(buffer);
  const white = whiteIn(buffer, stats);
  const depth = heatSlot === undefined && white > 255 ? 16 : 8;
  const pixels = new (depth === 16 ? Uint16Array : Uint8ClampedArray)(width * height * 4);
  for (const { first, count } of chunksOf(layout.size, buffer.count)) {
    const [elements, part] = [new Elements(layout, await read(first, count)), pixels.subarray(first * 4)];
    if (heatSlot === undefined) toPixels(buffer, elements, white, part);
    else toHeat(elements, heatSlot, rangeOf(stats), part);
  }
  if (hidesAlpha) makeOpaque(pixels);
  // Many programs read 16 bits whole only from a grey picture.
  if (depth === 16 && layout.slots.length === 1)
    return encode({ width, height, depth, channels: 1, data: pixels.filter((_, at) => at % 4 === 0) });
  return encode({ width, height, depth, data: pixels });
}

/** Packed pixels whose top byte is 0 throughout are 0xRRGGBB, and no picture that is wholly clear. */
const lookOf = ({ view, stats: { min, max } }: Measured): Look =>
  view === "heatmap" ? { heatSlot: 0 } : { hidesAlpha: isPacked(view) && Number(min) >= 0 && Number(max) < 2 ** 24 };

/** A buffer as a file, a piece at a time. */
export async function* writeDataFile(
  format: DataFormat | "tsv",
  buffer: Measured,
  read: Read,
  look = lookOf(buffer),
): AsyncGenerator<Uint8Array | string> {
  const { layout } = buffer;
  if (format === "png") return yield await pngOf(look.heatSlot === undefined ? unpacked(buffer) : buffer, read, look);
  if (format === "npy") yield npyHeader(buffer);
  // No name or number has a comma of its own.
  const parted = (text: string) => (format === "tsv" ? text.replace(/, ?/g, "\t") : text);
  if (format === "csv" || format === "tsv") yield parted(csvHeader(buffer));
  for (const { first, count } of chunksOf(layout.size, buffer.count)) {
    const bytes = await read(first, count);
    if (format === "raw") yield bytes;
    else if (format === "npy") yield withoutPadding(layout, bytes);
    else yield parted(csvRows(buffer, new Elements(layout, bytes), first));
  }
}
