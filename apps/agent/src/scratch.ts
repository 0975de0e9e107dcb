import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

let root: string | undefined;

/** A process that was just killed can still add a file, hence the retries. */
export const removeFolder = (folder: string) =>
  rmSync(folder, { recursive: true, force: true, maxRetries: 5, retryDelay: 20 });

/** This process's temporary folder. Only the user can enter it, and it goes when the process does. */
export function scratchRoot(): string {
  if (root) return root;
  const created = mkdtempSync(join(resolve(tmpdir()), `clplay-${process.pid}-`));
  process.on("exit", () => removeFolder(created));
  root = created;
  return created;
}

export const scratchFolder = (purpose: string) => mkdtempSync(join(scratchRoot(), `${purpose}-`));
