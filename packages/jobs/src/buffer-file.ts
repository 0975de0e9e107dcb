import { closeSync, constants, openSync, readSync, writeSync } from "node:fs";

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

/** What is never written reads as zeros. */
export function writeRange(path: string, offset: number, bytes: Uint8Array): void {
  const file = openSync(path, constants.O_WRONLY | constants.O_CREAT);
  try {
    for (let at = 0; at < bytes.length; ) at += writeSync(file, bytes, at, bytes.length - at, offset + at);
  } finally {
    closeSync(file);
  }
}

/** Beside a buffer that has failed its check: a byte for each value, 1 if it is wrong, and what those should be. */
export const pathOfPart = (path: string, part: "wrong" | "expected") => `${path}.${part}`;
