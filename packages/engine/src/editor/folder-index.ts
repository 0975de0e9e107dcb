import { absolutePath, isInside, readBytes, statOf } from "@clplay/jobs/disk";
import { type ClDocument, documentSchema, messageOf, parseDocument } from "@clplay/protocol";
import { folderOf, resolve } from "@clplay/protocol/paths";
import { includedBy } from "@clplay/source/includes";
import { decodeText, isCSharpFile, isKernelFile, isSourceFile } from "@clplay/source/text";
import { LRUCache } from "lru-cache";
import { disk } from "../project/includes.ts";
import { listFolder } from "../project/load.ts";
import { fileAt, type OpenFiles } from "./files.ts";

/** A `.clplay.json`, of whose files none has been read. */
export interface StoredDocument {
  path: string;
  document?: ClDocument;
  /** Why it could not be read. */
  problem?: string;
  /** The files that it names by path. */
  paths: Map<string, string>;
}

const isStoredDocument = (name: string) => /\.clplay\.json$/i.test(name);
const isWanted = (name: string) => isStoredDocument(name) || (isSourceFile(name) && !isCSharpFile(name));

function readDocument(path: string): StoredDocument {
  try {
    const document = parseDocument(decodeText(readBytes(path), path).text, path, documentSchema);
    const paths = Object.entries(document.files).flatMap(([name, file]) =>
      typeof file === "string" || !file.path
        ? []
        : [[name, absolutePath(folderOf(path), file.path.replaceAll("\\", "/"))] as const],
    );
    return { path, document, paths: new Map(paths) };
  } catch (error) {
    return { path, problem: messageOf(error), paths: new Map() };
  }
}

function readIncludes(path: string) {
  try {
    return includedBy([disk.read(path) ?? ""]);
  } catch {
    // A build that needs it says what is wrong with it.
    return () => false;
  }
}

/** Reads a file again only once it has changed. */
function whileUnchanged<Value extends object>(read: (path: string) => Value) {
  const known = new LRUCache<string, { state: string; value: Value }>({ max: 20_000 });
  return (path: string) => {
    const stats = statOf(path);
    const [state, last] = [`${stats?.ctimeMs} ${stats?.size}`, known.get(path)];
    const value = last?.state === state ? last.value : read(path);
    known.set(path, { state, value });
    return value;
  };
}
const [documentAt, includesAt] = [whileUnchanged(readDocument), whileUnchanged(readIncludes)];

/** The sources and documents below a folder, as they were when it was made. */
export class FolderIndex {
  readonly documents: StoredDocument[];
  readonly sources: string[];
  private includes?: Map<string, (path: string) => boolean>;

  private constructor(
    readonly top: string,
    names: string[],
  ) {
    const paths = names.map((name) => resolve(top, name));
    this.documents = paths.filter(isStoredDocument).map(documentAt);
    this.sources = paths.filter((path) => !isStoredDocument(path));
  }

  /** Where the folder is too large or cannot be read, it is the outermost one on the way to the file that will do. */
  static around(path: string, folder: string): FolderIndex {
    const tops: string[] = [];
    for (let top = folderOf(path); isInside(folder, top) && tops[0] !== top; top = folderOf(top)) tops.unshift(top);
    for (const top of tops) {
      try {
        return new FolderIndex(top, listFolder(top, isWanted));
      } catch {}
    }
    return new FolderIndex(folderOf(path), disk.list(folderOf(path)).filter(isWanted));
  }

  /** The sources that may include a file, also through others. It goes by names, so some may not. */
  includersOf(path: string, open: OpenFiles): string[] {
    // The headers of a project that has no OpenCL are not read.
    const hasOpenCl =
      this.documents.length > 0 ||
      this.sources.some(isKernelFile) ||
      [...open.values()].some((file) => file.isOpenCl || isKernelFile(file.path));
    if (!hasOpenCl) return [];
    this.includes ??= new Map(this.sources.map((source) => [source, includesAt(source)]));
    const includes = new Map(this.includes);
    for (const file of open.values()) includes.set(file.path, file.mayInclude);
    const found = new Set([path, fileAt(path)]);
    const own = found.size;
    for (const header of found) for (const [source, has] of includes) if (has(header)) found.add(source);
    return [...found].slice(own);
  }
}
