import { accessSync, constants, createWriteStream, fstatSync, mkdirSync, openSync, type Stats } from "node:fs";
import { Socket } from "node:net";
import { dirname, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { setTimeout as delay, setImmediate as nextTurn } from "node:timers/promises";
import { fileError, readBytes, statOf } from "@clplay/jobs/disk";
import { badInput, limits } from "@clplay/protocol";
import { isSourceFile } from "@clplay/source/text";
import { Draft, isDescriptor, realTarget } from "../disk-sync/replace-file.ts";

type Piece = string | Uint8Array;

export interface Output {
  path: string;
  /** For a file that the user may not have meant: whether what is there now is clplay's own, as clplay left it. */
  isOwn?(old: Buffer): boolean;
}

export type Writing = Output & { content: Piece | AsyncIterable<Piece> };

/** The same by whatever path, link or spelling a file is reached. Some network drives number no files. */
const identityOf = ({ dev, ino, size, mtimeMs }: Stats) => (ino ? `${dev}:${ino}` : `${size}@${mtimeMs}`);

const targetOf = (path: string) => (statOf(dirname(path))?.isDirectory() ? realTarget(path) : resolve(path));

/** A pipe, a device or an open file has no old content to keep, and cannot be replaced. */
export const isStream = (path: string) => statOf(path)?.isFile() === false || isDescriptor(targetOf(path));

/** How a binary's C header and an exported program start. */
const GENERATED = /^\/\* An OpenCL program binary, for |^\/\/ Builds, runs and checks .*\s+\/\/ Exported by clplay /;

/** No scan sees every header that a macro can name, so a source's ending is reason enough to keep a file. */
function isUsersSource(path: string, old: Stats): boolean {
  if (isStream(path) || old.size === 0 || ![path, targetOf(path)].some(isSourceFile)) return false;
  return !GENERATED.test(readBytes(statOf(path) ? path : resolve(path), limits.binaryBytes).toString("utf8", 0, 4096));
}

/** Fails where a file could not be made in the folder, once that exists. */
export function checkFolder(folder: string): void {
  let nearest = resolve(folder);
  while (!statOf(nearest) && nearest !== dirname(nearest)) nearest = dirname(nearest);
  try {
    if (!statOf(nearest)?.isDirectory()) throw new Error(`${nearest} is not a folder`);
    accessSync(nearest, constants.W_OK);
  } catch (error) {
    throw fileError(error, "write in", folder);
  }
}

/** Waits for a reader without blocking a thread, which would keep Ctrl+C from ending the process. */
async function openPipe(path: string): Promise<Socket> {
  for (; ; await delay(20)) {
    try {
      return new Socket({ fd: openSync(path, constants.O_WRONLY | constants.O_NONBLOCK), readable: false });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ENXIO") throw error;
    }
  }
}

async function stream(path: string, pieces: Iterable<Piece> | AsyncIterable<Piece>): Promise<void> {
  // Opening it anew would fail for a socket, and write over what is printed to a file.
  const descriptor = /\/fd\/([12])$/.exec(targetOf(path))?.[1];
  if (!descriptor)
    return pipeline(pieces, statOf(path)?.isFIFO() ? await openPipe(path) : createWriteStream(path, { flags: "a" }));
  return pipeline(pieces, descriptor === "1" ? process.stdout : process.stderr, { end: false });
}

/** Writes the files of one command, and never over one of its inputs. */
export class Outputs {
  private identities?: Map<string, string>;

  /** The inputs are asked for only if an output exists. */
  constructor(private readonly inputPaths: () => Iterable<string>) {}

  /** Refuses, before any long work, what could not or must not be written. */
  check(...outputs: Output[]): this {
    const targets = new Set<string>();
    for (const output of outputs) {
      const { path } = output;
      try {
        if (/[/\\]$/.test(path) || path === "" || statOf(path)?.isDirectory()) throw new Error("it is a folder");
        this.checkOldFile(output);
        if (isStream(path)) continue;
        const target = targetOf(path);
        if (targets.has(target)) throw new Error("it is named for two outputs");
        targets.add(target);
        checkFolder(dirname(target));
        if (statOf(target)) accessSync(target, constants.W_OK);
      } catch (error) {
        throw fileError(error, "write", path);
      }
    }
    return this;
  }

  /** No file takes its place before all are whole. */
  async write(...writings: Writing[]): Promise<void> {
    const drafts = new Map<string, Draft>();
    let current = "";
    try {
      for (const { content, ...output } of writings) {
        current = output.path;
        mkdirSync(dirname(current), { recursive: true });
        this.check(output);
        const pieces = typeof content === "string" || content instanceof Uint8Array ? [content] : content;
        if (isStream(current)) {
          await stream(current, pieces);
          continue;
        }
        const draft = new Draft(current);
        drafts.set(current, draft);
        for await (const piece of pieces) {
          draft.append(piece);
          // Ctrl+C is heard only between turns.
          await nextTurn();
        }
      }
      for (const [path, draft] of drafts) {
        current = path;
        draft.commit();
      }
    } catch (error) {
      throw fileError(error, "write", current);
    } finally {
      for (const draft of drafts.values()) draft.discard();
    }
  }

  private checkOldFile({ path, isOwn }: Output): void {
    const old = statOf(path) ?? statOf(resolve(path));
    if (!old) return;
    const input = old.isFile() && this.inputs.get(identityOf(old));
    if (input) throw badInput(`Writing ${path} would overwrite the input ${input}.`);
    if (!isOwn && isUsersSource(path, old))
      throw badInput(`Writing ${path} would overwrite a source or a header. Choose another name, or delete it first.`);
    if (isOwn && !(old.isFile() && old.size <= limits.binaryBytes && isOwn(readBytes(path, limits.binaryBytes))))
      throw badInput(`${path} is in the way: clplay did not write it, or it has been edited since. Move or delete it.`);
  }

  private get inputs(): Map<string, string> {
    this.identities ??= new Map(
      [...this.inputPaths()].flatMap((path) => {
        const stats = path === "-" ? fstatSync(0) : statOf(path);
        return stats ? [[identityOf(stats), path === "-" ? "on standard input" : path] as const] : [];
      }),
    );
    return this.identities;
  }
}
