import { mkdtempSync, realpathSync, rmSync, statfsSync } from "node:fs";
import { lstat, readdir } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { ClplayError, messageOf } from "@clplay/protocol/errors";
import { formatBytes } from "@clplay/protocol/limits";

let root: string | undefined;

/** A process that was just killed can still add a file, hence the retries. */
export const removeFolder = (folder: string) =>
  rmSync(folder, { recursive: true, force: true, maxRetries: 5, retryDelay: 20 });

const DAY_MS = 86_400_000;

export function isRunning(pid: number): boolean {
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

/** PoCL needs a few MiB for one build, and removes what it had written when that fails. */
const LEAST_FREE_BYTES = 8 * 2 ** 20;

const folderFault = (clause: string) =>
  new ClplayError(
    "failed",
    `The temporary folder ${resolve(tmpdir())} ${clause}. Make room there, or set TMPDIR to another folder and restart clplay.`,
    "temporaryFolder",
  );

export const saysDiskIsFull = (text: string) =>
  /\b(ENOSPC|EDQUOT)\b|No space left on device|Disk quota exceeded/.test(text);

/** After a failure: the error to give if the temporary folder is full, since a driver seldom says so itself. */
export function fullFolderError(failure = ""): ClplayError | undefined {
  if (saysDiskIsFull(failure)) return folderFault("is full");
  try {
    const { bavail, bsize, blocks } = statfsSync(tmpdir());
    const free = bavail * bsize;
    return blocks > 0 && free < LEAST_FREE_BYTES ? folderFault(`is full, with ${formatBytes(free)} free`) : undefined;
  } catch {
    return undefined;
  }
}

function makeFolder(prefix: string): string {
  try {
    return mkdtempSync(prefix);
  } catch (error) {
    throw fullFolderError(messageOf(error)) ?? folderFault(`cannot be written (${messageOf(error).split(",")[0]})`);
  }
}

/** This process's temporary folder. Only the user can enter it, and it goes when the process does. */
export function scratchRoot(): string {
  if (root) return root;
  // Compilers name files by their real paths, and the temporary folder can lie behind a link, as it does on macOS.
  const created = realpathSync.native(makeFolder(join(resolve(tmpdir()), `clplay-${process.pid}-`)));
  process.on("exit", () => removeFolder(created));
  root = created;
  return created;
}

export const scratchFolder = (purpose: string) => makeFolder(join(scratchRoot(), `${purpose}-`));
