import { createHash } from "node:crypto";
import { type DataFile, fileOfBytes } from "@clplay/experiment/data-files";
import { describeMissingFile } from "@clplay/experiment/plan";
import { readRange } from "@clplay/jobs/buffer-file";
import { fileError, statToRead } from "@clplay/jobs/disk";
import { bytesOfFile } from "@clplay/jobs/file-bytes";
import type { ClDocument } from "@clplay/protocol";
import { badInput } from "@clplay/protocol/errors";
import { limits } from "@clplay/protocol/limits";

function versionOf(path: string): string {
  const { ino, size, mtimeMs, ctimeMs } = statToRead(path, limits.binaryBytes);
  return [path, ino, size, mtimeMs, ctimeMs].join();
}

function fileOnDisk(path: string, version: string): DataFile {
  const { size } = statToRead(path, limits.binaryBytes);
  return {
    size,
    read(offset, length) {
      try {
        const bytes = readRange(path, offset, Math.max(0, Math.min(length, size - offset)));
        if (versionOf(path) !== version) throw badInput(`${path} changed while it was being read`);
        return bytes;
      } catch (error) {
        throw fileError(error, "read", path);
      }
    },
  };
}

/** The last job's files, by content. What was parsed of each lives as long as it does. */
let kept = new Map<string, DataFile>();

/** Opens a job's data files. One that the last job had too is the same object, so it is not parsed again. */
export function dataFileOpener(files: ClDocument["files"]): (name: string) => DataFile {
  const earlier = kept;
  const opened = new Map<string, DataFile>();
  kept = new Map();
  for (const [name, file] of Object.entries(files)) {
    const path = typeof file === "string" ? undefined : file.path;
    const version =
      path === undefined ? createHash("sha256").update(JSON.stringify(file)).digest("hex") : versionOf(path);
    const data =
      earlier.get(version) ?? (path === undefined ? fileOfBytes(bytesOfFile(files, name)) : fileOnDisk(path, version));
    kept.set(version, data);
    opened.set(name, data);
  }
  return (name) => {
    const data = opened.get(name);
    if (!data) throw badInput(describeMissingFile(name));
    return data;
  };
}
