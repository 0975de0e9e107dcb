import { constants, copyFileSync, existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileError } from "@clplay/jobs/disk";
import { scratchRoot } from "@clplay/jobs/scratch";
import type { DocumentFile } from "@clplay/protocol";

const copies = new Map<string, string>();

/** An input that the user gives to a link's kernel, copied to where a confined worker can read it. */
export function withinReach(file: DocumentFile): DocumentFile {
  if (typeof file === "string" || file.path === undefined) return file;
  try {
    const version = `${statSync(file.path).mtimeMs} ${file.path}`;
    const path = copies.get(version) ?? join(scratchRoot(), `input-${crypto.randomUUID()}`);
    if (!existsSync(path)) copyFileSync(file.path, path, constants.COPYFILE_FICLONE);
    copies.set(version, path);
    return { ...file, path };
  } catch (error) {
    throw fileError(error, "copy", file.path);
  }
}
