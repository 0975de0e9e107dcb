import { isInside, readSourceIfThere } from "@clplay/jobs/disk";
import { type ClDocument, textFilesOf } from "@clplay/protocol";
import { resolveIncludes, VIRTUAL_ROOT } from "@clplay/source/includes";
import type { BuildOptions } from "@clplay/source/options";

export interface Project {
  document: ClDocument;
  /** The folder on disk that the document's names are relative to, if it has one. */
  root?: string;
  /** Searched after the folders that the document's options name. */
  includeFolders?: string[];
  /** The user's own, or one that they have vouched for. Any other gets nothing from the disk, and confined compilers. */
  isTrusted?: boolean;
}

/** `onLook` learns of each path on disk before it is read, so also of one that turns out to be unreadable. */
export function includesOf(
  { document, root = VIRTUAL_ROOT, includeFolders = [], isTrusted }: Project,
  own: BuildOptions,
  onLook?: (path: string) => void,
) {
  const readFromDisk = (path: string) => {
    if (!isTrusted || isInside(VIRTUAL_ROOT, path)) return undefined;
    onLook?.(path);
    return readSourceIfThere(path);
  };
  const options = { ...own, includeFolders: [...own.includeFolders, ...includeFolders] };
  return resolveIncludes({ ...document, root, files: textFilesOf(document), options }, readFromDisk);
}
