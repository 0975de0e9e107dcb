import type { BufferInfo } from "@clplay/protocol";

/** A file that is read a piece at a time, so that no whole copy of a large one need be in memory. */
export interface DataFile {
  size: number;
  /** Fewer bytes at the file's end. */
  read(offset: number, length: number): Uint8Array;
}

export const fileOfBytes = (bytes: Uint8Array): DataFile => ({
  size: bytes.length,
  read: (offset, length) => bytes.subarray(offset, offset + length),
});

/** The buffer that a file is read into. It has a `count` where something other than the file gives one. */
export type DataTarget = Pick<BufferInfo, "layout" | "order" | "normalized"> & { count?: number };

export const viewOf = (bytes: Uint8Array) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** One character for each byte, to match a signature against. */
export const headOf = (file: DataFile, length: number) => String.fromCharCode(...file.read(0, length));
