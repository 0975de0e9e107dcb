import { createHash, randomUUID } from "node:crypto";
import {
  accessSync,
  closeSync,
  constants,
  copyFileSync,
  fchmodSync,
  fchownSync,
  fsyncSync,
  lstatSync,
  openSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { hostname } from "node:os";
import { basename, dirname, isAbsolute, join } from "node:path";
import { namesIn, statOf } from "@clplay/jobs/disk";
import { isRunning } from "@clplay/jobs/scratch";

const MOST_LINKS = 40;

/** Process ids mean nothing on another machine, which may share the folder. */
const PREFIX = `.clplay-draft-${createHash("sha256").update(hostname()).digest("hex").slice(0, 8)}-`;

const drafts = new Set<Draft>();
process.on("exit", () => {
  for (const draft of drafts) draft.discard();
});

const tidied = new Set<string>();

/** A process that is killed outright leaves its draft to the next one that writes there. */
function removeAbandonedDrafts(folder: string): void {
  if (tidied.has(folder)) return;
  tidied.add(folder);
  for (const name of namesIn(folder).filter((other) => other.startsWith(PREFIX))) {
    const path = join(folder, name);
    const isOwn = process.getuid === undefined || statOf(path)?.uid === process.getuid();
    if (isOwn && !isRunning(Number.parseInt(name.slice(PREFIX.length), 10))) rmSync(path, { force: true });
  }
}

/** Whether a real path stands for one of a process's open files, as `/dev/stdout` leads to. */
export const isDescriptor = (path: string) => /^\/(dev|proc\/\d+)\/fd\/\d+$/.test(path);

/** Where a path's links lead, whether or not a file is there yet. Its folder must exist. */
export function realTarget(given: string): string {
  let path = given;
  for (let links = 0; links < MOST_LINKS; links++) {
    path = join(realpathSync.native(dirname(path)), basename(path));
    if (isDescriptor(path) || !lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
    const next = readlinkSync(path);
    path = isAbsolute(next) ? next : `${dirname(path)}/${next}`;
  }
  throw new Error("its links go round in a circle");
}

/** A file's next content. A reader sees the old file or the new one, never a part. The mode stays, and so do links to it. */
export class Draft {
  private readonly target: string;
  private readonly path: string;
  private readonly old?: Stats;
  private descriptor?: number;

  constructor(path: string) {
    this.target = realTarget(path);
    this.old = statOf(this.target);
    // A rename would replace a read-only file all the same.
    if (this.old) accessSync(this.target, constants.W_OK);
    removeAbandonedDrafts(dirname(this.target));
    this.path = join(dirname(this.target), `${PREFIX}${process.pid}-${randomUUID()}`);
    this.descriptor = openSync(this.path, "wx", this.old?.mode);
    drafts.add(this);
  }

  append(piece: string | Uint8Array): void {
    writeFileSync(this.descriptor as number, piece);
  }

  commit(): void {
    const { old, descriptor } = this;
    if (old && descriptor !== undefined) {
      if (process.getuid?.() === 0) fchownSync(descriptor, old.uid, old.gid);
      fchmodSync(descriptor, old.mode);
      fsyncSync(descriptor);
    }
    this.close();
    try {
      renameSync(this.path, this.target);
    } catch (error) {
      // A file that is mounted by itself, as into a container, can only be written in place.
      if ((error as NodeJS.ErrnoException).code !== "EBUSY") throw error;
      copyFileSync(this.path, this.target);
    }
  }

  /** Does no harm after `commit`. */
  discard(): void {
    drafts.delete(this);
    try {
      this.close();
    } finally {
      rmSync(this.path, { force: true });
    }
  }

  private close(): void {
    const { descriptor } = this;
    this.descriptor = undefined;
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** A rename would part a file from its other hard links, so that one is written in place, once a draft has shown there is room. */
export function replaceFile(path: string, bytes: Uint8Array): void {
  const isLinked = (statOf(path)?.nlink ?? 1) > 1;
  const draft = new Draft(path);
  try {
    draft.append(bytes);
    if (!isLinked) draft.commit();
  } finally {
    draft.discard();
  }
  if (!isLinked) return;
  writeFileSync(path, bytes, { flag: "r+" });
  truncateSync(path, bytes.length);
}
