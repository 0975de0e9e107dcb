import { isInside, namesIn, readSourceIfThere, statOf } from "@clplay/jobs/disk";
import { type ClDocument, textFilesOf } from "@clplay/protocol";
import { resolveIncludes, VIRTUAL_ROOT } from "@clplay/source/includes";
import type { BuildOptions } from "@clplay/source/options";

/** The files that are not in a document. */
export interface Surroundings {
  read(path: string): string | undefined;
  /** A folder's name ends in a slash. */
  list(folder: string): string[];
}

export const disk: Surroundings = {
  read: readSourceIfThere,
  list: (folder) => namesIn(folder).map((name) => (statOf(`${folder}/${name}`)?.isDirectory() ? `${name}/` : name)),
};

export interface Project {
  document: ClDocument;
  /** The folder on disk that the document's names are relative to, if it has one. */
  root?: string;
  /** Searched after the folders that the document's options name. */
  includeFolders?: string[];
  /** The user's own, or one that they have vouched for. Any other gets nothing from the disk, and confined compilers. */
  isTrusted?: boolean;
  /** Stands in for the disk, as an editor's files do. It has guards of its own for a project that is not trusted. */
  surroundings?: Surroundings;
}

export const surroundingsAt = ({ surroundings, isTrusted }: Project, path: string) =>
  isInside(VIRTUAL_ROOT, path) ? undefined : (surroundings ?? (isTrusted ? disk : undefined));

/** `onLook` learns of each path on disk before it is read, so also of one that turns out to be unreadable. */
export function includesOf(project: Project, own: BuildOptions, onLook?: (path: string) => void) {
  const { document, root = VIRTUAL_ROOT, includeFolders = [] } = project;
  const readFromDisk = (path: string) => {
    const surroundings = surroundingsAt(project, path);
    if (surroundings) onLook?.(path);
    return surroundings?.read(path);
  };
  const options = { ...own, includeFolders: [...own.includeFolders, ...includeFolders] };
  return resolveIncludes({ ...document, root, files: textFilesOf(document), options }, readFromDisk);
}
