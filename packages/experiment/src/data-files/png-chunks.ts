import { type DataFile, headOf, viewOf } from "./data-file.ts";

/** A small file can claim any size. */
const MOST_PIXELS = 2 ** 27;

/** For each colour type: its samples to a pixel, and the bits that one may have. */
const COLOUR_TYPES: Record<number, [channels: number, depths: number[]]> = {
  0: [1, [1, 2, 4, 8, 16]],
  2: [3, [8, 16]],
  3: [1, [1, 2, 4, 8]],
  4: [2, [8, 16]],
  6: [4, [8, 16]],
};

const CRC_STEPS = Int32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  return crc;
});

function crcOf(bytes: Uint8Array): number {
  let crc = -1;
  for (let at = 0; at < bytes.length; at++)
    crc = (crc >>> 8) ^ (CRC_STEPS[(crc ^ (bytes[at] as number)) & 0xff] as number);
  return ~crc;
}

/** The content of the chunks that say what the pixels are. Others, which may be compressed too, are never opened. */
function chunksOf(bytes: Uint8Array): Map<string, Uint8Array[]> {
  const chunks = new Map(["IHDR", "PLTE", "tRNS", "IDAT"].map((type) => [type, [] as Uint8Array[]]));
  const view = viewOf(bytes);
  for (let at = 8; ; ) {
    const end = at + 8 + (at + 12 <= bytes.length ? view.getUint32(at) : 0);
    if (end + 4 > bytes.length) throw new Error("it is cut off");
    const type = String.fromCharCode(...bytes.subarray(at + 4, at + 8));
    if (crcOf(bytes.subarray(at + 4, end)) !== view.getInt32(end)) throw new Error("a checksum is wrong");
    if (type === "IEND") return chunks;
    chunks.get(type)?.push(bytes.subarray(at + 8, end));
    at = end + 4;
  }
}

export function parsePng(file: DataFile) {
  if (headOf(file, 8) !== "\x89PNG\r\n\x1a\n") throw new Error("it does not start as one");
  const chunks = chunksOf(file.read(0, file.size));
  const [header, palette, transparency] = ["IHDR", "PLTE", "tRNS"].map((type) => chunks.get(type)?.[0]);
  if (header?.length !== 13) throw new Error("it has no header");
  const [width, height] = [viewOf(header).getUint32(0), viewOf(header).getUint32(4)];
  const [depth = 0, colourType = 0, compression, filter, interlace = 0] = header.subarray(8);
  const [channels = 0, depths = []] = COLOUR_TYPES[colourType] ?? [];
  if (width * height > MOST_PIXELS) throw new Error(`it is over the limit of ${MOST_PIXELS} pixels`);
  if (!depths.includes(depth) || compression || filter || interlace > 1 || width * height === 0)
    throw new Error("its header is damaged");
  return {
    width,
    height,
    depth,
    channels,
    isInterlaced: interlace === 1,
    palette: colourType === 3 ? (palette ?? new Uint8Array()) : undefined,
    transparency,
    compressed: chunks.get("IDAT") ?? [],
  };
}

export type Png = ReturnType<typeof parsePng>;
