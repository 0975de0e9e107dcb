import { mkdtempSync, rmSync } from "node:fs";
import { lstat, readdir } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

let root: string | undefined;

/** A process that was just killed can still add a file, hence the retries. */
export const removeFolder = (folder: string) =>
  rmSync(folder, { recursive: true, force: true, maxRetries: 5, retryDelay: 20 });

const DAY_MS = 86_400_000;

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/**
 * An agent that is killed outright while it has no worker leaves its folder. The age allows for a container that shares
 * the temporary folder but not the process ids.
 */
export async function removeAbandonedFolders(): Promise<void> {
  for (const name of await readdir(tmpdir())) {
    const pid = /^clplay-(\d+)-\w{6}$/.exec(name)?.[1];
    if (!pid || isRunning(Number(pid))) continue;
    const { uid, mtimeMs } = await lstat(join(tmpdir(), name));
    if (uid === (process.getuid?.() ?? uid) && Date.now() - mtimeMs > DAY_MS) removeFolder(join(tmpdir(), name));
  }
}

/** This process's temporary folder. Only the user can enter it, and it goes when the process does. */
export function scratchRoot(): string {
  if (root) return root;
  const created = mkdtempSync(join(resolve(tmpdir()), `clplay-${process.pid}-`));
  process.on("exit", () => removeFolder(created));
  root = created;
  return created;
}

export const scratchFolder = (purpose: string) => mkdtempSync(join(scratchRoot(), `${purpose}-`));
