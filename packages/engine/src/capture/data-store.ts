import { createHash } from "node:crypto";
import { constants, copyFileSync, mkdirSync, renameSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readPieces } from "@clplay/jobs/buffer-file";
import { statOf } from "@clplay/jobs/disk";

const DATA_FOLDER = "data";
const PIECE_BYTES = 2 ** 18;
const HASHED_PIECES = 16;

const pieces = [Buffer.alloc(PIECE_BYTES), Buffer.alloc(PIECE_BYTES)] as const;

function pieceOf(path: string, size: number, offset: number, room: Buffer): Buffer {
  const piece = room.subarray(0, size - offset);
  readPieces(path, [[offset, piece]]);
  return piece;
}

/** Hashing a large file whole would take longer than capturing it, so a name that is taken only calls for a comparison. */
function fingerprintOf(path: string, size: number): string {
  const hash = createHash("sha256").update(`${size}:`);
  const step = Math.max(PIECE_BYTES, Math.ceil(size / HASHED_PIECES));
  for (let offset = 0; offset < size; offset += step) hash.update(pieceOf(path, size, offset, pieces[0]));
  return hash.digest("hex").slice(0, 16);
}

function isSame(a: string, b: string, size: number): boolean {
  if (statSync(b).size !== size) return false;
  for (let offset = 0; offset < size; offset += PIECE_BYTES)
    if (!pieceOf(a, size, offset, pieces[0]).equals(pieceOf(b, size, offset, pieces[1]))) return false;
  return true;
}

/** The data beside a folder's captures, with each content once. Paths are as the documents name them. */
export class DataStore {
  /** The sizes of the files that were not there before. */
  private readonly added = new Map<string, number>();
  bytes = 0;

  constructor(
    readonly folder: string,
    /** For files that are being written. It lies on the same disk. */
    readonly rawFolder: string,
  ) {}

  /** Takes a file away from where it is. */
  keep(file: string): string {
    const { size } = statSync(file);
    const fingerprint = fingerprintOf(file, size);
    mkdirSync(join(this.folder, DATA_FOLDER), { recursive: true, mode: 0o700 });
    for (let copy = 1; ; copy++) {
      const path = `${DATA_FOLDER}/${fingerprint}${copy > 1 ? `-${copy}` : ""}.bin`;
      const place = join(this.folder, path);
      if (!statOf(place)) {
        renameSync(file, place);
        this.added.set(path, size);
        this.bytes += size;
      } else if (isSame(file, place, size)) rmSync(file);
      else continue;
      return path;
    }
  }

  keepBytes(bytes: Uint8Array): string {
    writeFileSync(join(this.rawFolder, "bytes"), bytes, { mode: 0o600 });
    return this.keep(join(this.rawFolder, "bytes"));
  }

  /** The same content, with zeros after it. */
  padded(path: string, size: number): string {
    const copy = join(this.rawFolder, "padded");
    copyFileSync(join(this.folder, path), copy, constants.COPYFILE_FICLONE);
    truncateSync(copy, size);
    return this.keep(copy);
  }

  removeAllBut(used: Set<string>): void {
    for (const [path, size] of this.added) {
      if (used.has(path)) continue;
      rmSync(join(this.folder, path));
      this.bytes -= size;
    }
  }
}
