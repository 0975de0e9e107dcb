import { Unzlib } from "fflate";
import type { Png } from "./png-chunks.ts";

/** Deflate packs up to a thousand bytes in one, so it is given little at a time. */
const STEP = 8192;

/** Each pass's first column and row, and its steps across and down. */
const ADAM7 = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2],
] as const;

/** Stops at the size that the picture needs, whatever more the stream holds. */
function inflate(chunks: Uint8Array[], size: number): Uint8Array {
  const bytes = new Uint8Array(size);
  let done = 0;
  const stream = new Unzlib((piece) => {
    if (done < size) bytes.set(piece.subarray(0, size - done), done);
    done += piece.length;
  });
  for (const chunk of chunks)
    for (let at = 0; at < chunk.length && done < size; at += STEP) stream.push(chunk.subarray(at, at + STEP));
  if (done < size) stream.push(new Uint8Array(), true);
  if (done < size) throw new Error("it has fewer pixels than its size says");
  return bytes;
}

function paeth(left: number, up: number, corner: number): number {
  const [toLeft, toUp, toCorner] = [Math.abs(up - corner), Math.abs(left - corner), Math.abs(left + up - 2 * corner)];
  return toLeft <= toUp && toLeft <= toCorner ? left : toUp <= toCorner ? up : corner;
}

function unfilter(filter: number, row: Uint8Array, above: Uint8Array, pixelBytes: number): void {
  if (filter > 4) throw new Error("a row has an unknown filter");
  for (let at = 0; filter > 0 && at < row.length; at++) {
    const left = at < pixelBytes ? 0 : (row[at - pixelBytes] as number);
    const up = above[at] as number;
    const corner = at < pixelBytes ? 0 : (above[at - pixelBytes] as number);
    const guess = filter === 1 ? left : filter === 2 ? up : filter === 3 ? (left + up) >> 1 : paeth(left, up, corner);
    row[at] = (row[at] as number) + guess;
  }
}

function sampleAt(row: Uint8Array, index: number, depth: number): number {
  if (depth === 8) return row[index] as number;
  if (depth === 16) return ((row[2 * index] as number) << 8) | (row[2 * index + 1] as number);
  const bit = index * depth;
  return ((row[bit >> 3] as number) >> (8 - depth - (bit % 8))) & (2 ** depth - 1);
}

/** The samples as they are stored, one to an item, row by row. */
export function samplesOf({ width, height, depth, channels, isInterlaced, compressed }: Png) {
  const passes = (isInterlaced ? ADAM7 : [[0, 0, 1, 1] as const])
    .map(([left, top, across, down]) => {
      const [columns, rows] = [Math.ceil((width - left) / across), Math.ceil((height - top) / down)];
      return { left, top, across, down, columns, rows, rowBytes: Math.ceil((columns * channels * depth) / 8) };
    })
    .filter(({ columns, rows }) => columns > 0 && rows > 0);
  const size = passes.reduce((sum, { rows, rowBytes }) => sum + rows * (1 + rowBytes), 0);
  const bytes = inflate(compressed, size);
  const samples = new (depth === 16 ? Uint16Array : Uint8Array)(width * height * channels);
  let at = 0;
  for (const { left, top, across, down, columns, rowBytes } of passes) {
    let above: Uint8Array = new Uint8Array(rowBytes);
    for (let y = top; y < height; y += down, at += 1 + rowBytes) {
      const row = bytes.subarray(at + 1, at + 1 + rowBytes);
      unfilter(bytes[at] as number, row, above, Math.ceil((channels * depth) / 8));
      above = row;
      for (let column = 0; column < columns; column++) {
        const out = (y * width + left + column * across) * channels;
        for (let channel = 0; channel < channels; channel++)
          samples[out + channel] = sampleAt(row, column * channels + channel, depth);
      }
    }
  }
  return samples;
}
