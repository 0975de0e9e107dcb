import { closeSync, openSync, readSync } from "node:fs";

/** Reads pieces of a file in which a worker has left a buffer. */
export function readPieces(path: string, pieces: Iterable<[offset: number, into: Uint8Array]>): void {
  const file = openSync(path, "r");
  try {
    for (const [offset, into] of pieces) readSync(file, into, 0, into.length, offset);
  } finally {
    closeSync(file);
  }
}

export function readRange(path: string, offset: number, length: number): Uint8Array {
  const bytes = new Uint8Array(length);
  readPieces(path, [[offset, bytes]]);
  return bytes;
}
