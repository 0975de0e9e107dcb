import { randomUUID } from "node:crypto";
import { accessSync, chmodSync, chownSync, constants, realpathSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { statOf } from "@clplay/jobs/disk";

/** A reader sees the old file or the new one, never a part. The mode stays, and so does a symbolic link to the file. */
export function replaceFile(path: string, bytes: Uint8Array): void {
  const old = statOf(path);
  const target = old ? realpathSync(path) : path;
  // A rename would replace a read-only file all the same.
  if (old) accessSync(target, constants.W_OK);
  const draft = join(dirname(target), `.clplay-${randomUUID()}`);
  try {
    writeFileSync(draft, bytes, { flag: "wx", mode: old?.mode, flush: true });
    if (old && process.getuid?.() === 0) chownSync(draft, old.uid, old.gid);
    if (old) chmodSync(draft, old.mode);
    renameSync(draft, target);
  } finally {
    rmSync(draft, { force: true });
  }
}
