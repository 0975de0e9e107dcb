import { readdirSync, readFileSync, realpathSync, type Stats, statSync } from "node:fs";
import { isAbsolute, relative, resolve, sep } from "node:path";
import { getSystemErrorMap } from "node:util";
import { badInput, ClplayError, messageOf } from "@clplay/protocol/errors";
import { formatBytes, limits } from "@clplay/protocol/limits";
import { decodeSource } from "@clplay/source/text";

export const withSlashes = (path: string) => path.split(sep).join("/");
export const absolutePath = (...parts: string[]) => withSlashes(resolve(...parts));
export const nameWithin = (root: string, path: string) => withSlashes(relative(root, path));

/** Missing also where a part of the path is a file, or cannot be entered. */
export function statOf(path: string) {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** None where the folder is missing or cannot be read. */
export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch {
    return [];
  }
}

/** Turns the system's error into a sentence about the user's file. */
export function fileError(error: unknown, verb: string, path: string): ClplayError {
  if (error instanceof ClplayError) return error;
  const errno = (error as NodeJS.ErrnoException).errno;
  return badInput(`Cannot ${verb} ${path}: ${(errno && getSystemErrorMap().get(errno)?.[1]) || messageOf(error)}.`);
}

/** Looks before anything is read: a device file has no end, and a pipe may never answer. */
export function statToRead(path: string, limit: number): Stats {
  try {
    const stats = statSync(path);
    if (!stats.isFile())
      throw badInput(`Cannot read ${path}: it is ${stats.isDirectory() ? "a folder" : "not a regular file"}.`);
    if (stats.size > limit) throw new ClplayError("limit", `${path} is over the limit of ${formatBytes(limit)}.`);
    return stats;
  } catch (error) {
    throw fileError(error, "read", path);
  }
}

export function readBytes(path: string, limit: number = limits.documentBytes): Buffer {
  try {
    // Files under /proc claim to be empty, and some of them have no end.
    return statToRead(path, limit).size === 0 ? Buffer.alloc(0) : readFileSync(path);
  } catch (error) {
    throw fileError(error, "read", path);
  }
}

export const readSource = (path: string) => decodeSource(readBytes(path, limits.sourceBytes), path);

export const readSourceIfThere = (path: string) =>
  statOf(path)?.isDirectory() === false ? readSource(path).text : undefined;

export function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route !== ".." && !route.startsWith(`..${sep}`) && !isAbsolute(route);
}

/** Follows links, so that one inside a folder does not bring in a file from outside it. */
export const isReallyInside = (folders: string[], path: string) =>
  folders.some(
    (folder) => statOf(folder) && isInside(folder, path) && isInside(realpathSync(folder), realpathSync(path)),
  );
