import { realpathSync } from "node:fs";
import { isInside, statOf, withSlashes } from "@clplay/jobs/disk";
import { ClplayError, formatBytes, limits } from "@clplay/protocol";
import { baseName, folderOf, resolve } from "@clplay/protocol/paths";
import { includedBy } from "@clplay/source/includes";
import { asEdited } from "../language/unit.ts";
import { disk, type Surroundings } from "../project/includes.ts";
import { mayShow } from "../project/pack.ts";

/** One name for a file, whichever links lead to it, and whether or not it has been saved yet. */
export function fileAt(path: string): string {
  if (statOf(path)) return withSlashes(realpathSync.native(path));
  return folderOf(path) === path ? path : resolve(fileAt(folderOf(path)), baseName(path));
}

export interface OpenFile {
  /** As the editor has it. */
  path: string;
  /** With no BOM, and lines that end in LF. */
  text: string;
  /** The editor takes it for OpenCL C, whatever its name. */
  isOpenCl: boolean;
}

/** The files that an editor has open, by `fileAt`. They hide those on disk. */
export class OpenFiles extends Map<string, OpenFile & { mayInclude(path: string): boolean }> {
  put(file: string, { text, ...rest }: OpenFile): void {
    let includes: ((path: string) => boolean) | undefined;
    function mayInclude(path: string): boolean {
      includes ??= includedBy([text]);
      return includes(path);
    }
    this.set(file, { ...rest, text: asEdited(text), mayInclude });
  }

  /** Reads each file once, so that both compilers get the same text. With `within`, the disk ends at those folders. */
  snapshot(within?: string[]): Surroundings {
    const open = new Map(this);
    const texts = new Map<string, string | undefined>();
    const mayRead = (path: string) => !within || (statOf(path) !== undefined && mayShow(within, path));
    function read(path: string): string | undefined {
      const text = open.get(fileAt(path))?.text ?? (mayRead(path) ? disk.read(path) : undefined);
      if (text !== undefined && text.length > limits.sourceBytes)
        throw new ClplayError(
          "limit",
          `${path} is over the limit of ${formatBytes(limits.sourceBytes)} for a source file.`,
        );
      return text;
    }
    return {
      read: (path) => (texts.has(path) ? texts : texts.set(path, read(path))).get(path),
      list: (folder) => [
        ...(mayRead(folder) ? disk.list(folder) : []),
        ...[...open.values()].flatMap(({ path }) => (folderOf(path) === folder ? baseName(path) : [])),
      ],
    };
  }
}

/** The innermost of the editor's folders that holds a file, else the file's own. */
export const folderAround = (path: string, folders: string[]) =>
  folders.filter((folder) => isInside(folder, path)).sort((a, b) => b.length - a.length)[0] ?? folderOf(path);
