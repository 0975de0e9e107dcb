import { readdirSync } from "node:fs";
import { isBinaryFile, recordName } from "@clplay/cl-core/binaries";
import {
  absolutePath,
  fileError,
  isInside,
  isReallyInside,
  nameWithin,
  readBytes,
  readSource,
  statOf,
} from "@clplay/jobs/disk";
import {
  badInput,
  type ClDocument,
  ClplayError,
  DOCUMENT_VERSION,
  documentOf,
  documentSchema,
  fileNameProblem,
  limits,
  parseDocument,
  textFilesOf,
} from "@clplay/protocol";
import { baseName, folderOf, resolve } from "@clplay/protocol/paths";
import { includedBy } from "@clplay/source/includes";
import {
  decodeSource,
  decodeText,
  isCSharpFile,
  isDocumentFile,
  isSkipped,
  isSourceFile,
  likelyMain,
} from "@clplay/source/text";
import type { Project } from "./includes.ts";

/** What a path on the command line stands for. Data and binaries stay `{ path }`, made absolute. */
export interface DiskProject extends Project {
  root: string;
  includeFolders: string[];
  /** The folders that the user named; nothing outside them is shown or shared. */
  named: string[];
  /** Where each text file was read from. */
  paths: Map<string, string>;
  documentFile?: { name: string; text: string };
  isFolder?: boolean;
}

const isLinkWithin = (root: string, path: string) => statOf(path)?.isFile() && isReallyInside([root], path);

/** What lies below a folder, by relative name. A link to a folder, or to a file elsewhere, is not followed. */
export function walkFolder(root: string, wanted: (name: string) => boolean) {
  const names: string[] = [];
  const folders = [""];
  for (const folder of folders) {
    try {
      for (const entry of readdirSync(resolve(root, folder), { withFileTypes: true })) {
        const name = resolve(folder, entry.name);
        if (isSkipped(entry.name)) continue;
        if (entry.isDirectory()) folders.push(name);
        else if (wanted(name) && (entry.isFile() || isLinkWithin(root, resolve(root, name)))) names.push(name);
      }
    } catch (error) {
      throw fileError(error, "read", resolve(root, folder));
    }
    if (Math.max(names.length, folders.length) > limits.fileCount) {
      throw new ClplayError(
        "limit",
        `${root} is over the limit of ${limits.fileCount} files or folders. Name a smaller folder.`,
      );
    }
  }
  return { names: names.sort(), folders };
}

export const listFolder = (root: string, wanted: (name: string) => boolean) => walkFolder(root, wanted).names;

/** One unreadable file does not stop the others. */
export function readSources(root: string, names: string[], onUnreadable: Warn): Record<string, string> {
  const files: Record<string, string> = {};
  for (const name of names) {
    try {
      const problem = fileNameProblem(name);
      if (problem) throw badInput(`${name} cannot be part of a document: ${problem}.`);
      files[name] = readSource(resolve(root, name)).text;
    } catch (error) {
      onUnreadable(fileError(error, "read", name), name);
    }
  }
  return files;
}

const pathsOf = (root: string, files: object) => new Map(Object.keys(files).map((name) => [name, resolve(root, name)]));

type Content = Pick<DiskProject, "document" | "paths" | "documentFile" | "isFolder">;
export type Warn = (error: ClplayError, name: string) => void;

function loadFolder(root: string, warn: Warn): Content {
  const files = readSources(root, listFolder(root, isSourceFile), warn);
  const main = likelyMain(files);
  if (!main) throw badInput(`${root} has no OpenCL or C# source files.`);
  for (let newest = Object.values(files); newest.length > 0; ) {
    const isIncluded = includedBy(newest);
    const isWanted = (name: string) => !isSourceFile(name) && !Object.hasOwn(files, name) && isIncluded(name);
    // What is not text, such as the data of an `#embed`, is left to the build.
    const more = readSources(root, listFolder(root, isWanted), () => {});
    Object.assign(files, more);
    newest = Object.values(more);
  }
  return { document: { version: DOCUMENT_VERSION, main, files }, paths: pathsOf(root, files), isFolder: true };
}

/** A binary's entries in a document: itself and, where there is one, the record beside it. */
export function binaryFiles(path: string): ClDocument["files"] {
  const record = statOf(recordName(path))?.isFile()
    ? { [recordName(baseName(path))]: readSource(recordName(path)).text }
    : {};
  return { [baseName(path)]: { path }, ...record };
}

function loadFile(path: string, given: string, warn: Warn): Content {
  const [root, main] = [folderOf(path), baseName(path)];
  const bytes = readBytes(given, isSourceFile(main) ? limits.sourceBytes : limits.binaryBytes);
  if (isBinaryFile(main, bytes))
    return { document: { version: DOCUMENT_VERSION, main, files: binaryFiles(path) }, paths: new Map() };
  const document = documentOf(main, decodeSource(bytes, given).text);
  // A C# kernel takes its constants and base classes from the rest of its folder.
  if (isCSharpFile(main)) Object.assign(document.files, readSources(root, listFolder(root, isCSharpFile), warn));
  return { document, paths: pathsOf(root, document.files) };
}

function loadDocument(path: string, given: string): Content {
  const root = folderOf(path);
  const { text } = decodeText(readBytes(given), given);
  const document = parseDocument(text, given, documentSchema);
  const paths = new Map<string, string>();
  for (const [name, file] of Object.entries(document.files)) {
    if (typeof file === "string" || file.path === undefined) continue;
    const source = absolutePath(root, file.path.replaceAll("\\", "/"));
    const isText =
      isSourceFile(name) ||
      document.prelude?.includes(name) ||
      (name === document.main && !isBinaryFile(source, readBytes(source, limits.binaryBytes)));
    document.files[name] = isText ? readSource(source).text : { ...file, path: source };
    if (isText) paths.set(name, source);
  }
  for (let newest = Object.values(textFilesOf(document)); newest.length > 0; ) {
    const isIncluded = includedBy(newest);
    newest = [];
    for (const [name, file] of Object.entries(document.files)) {
      if (typeof file === "string" || file.path === undefined || !isIncluded(name)) continue;
      const { [baseName(file.path)]: source } = readSources(folderOf(file.path), [baseName(file.path)], () => {});
      if (source === undefined) continue;
      document.files[name] = source;
      newest.push(source);
      paths.set(name, file.path);
    }
  }
  return { document, paths, documentFile: { name: baseName(path), text } };
}

/** Makes files on disk a document's prelude. One from outside the root gets a free name. */
export function withPrelude<Given extends Pick<Content, "document"> & Partial<Content>>(
  content: Given,
  root: string,
  prelude: string[],
) {
  const [files, paths] = [{ ...content.document.files }, new Map(content.paths)];
  const names = prelude.map((path) => {
    const [known] = [...paths].find(([, real]) => real === path) ?? [];
    if (known !== undefined) return known;
    const wanted = isInside(root, path) ? nameWithin(root, path) : baseName(path);
    let name = wanted;
    for (let copy = 2; Object.hasOwn(files, name); copy++) name = `${copy}-${baseName(wanted)}`;
    const problem = fileNameProblem(name);
    if (problem) throw badInput(`${path} cannot be a prelude: ${problem}.`);
    files[name] = readSource(path).text;
    paths.set(name, path);
    return name;
  });
  return { ...content, paths, document: { ...content.document, files, ...(names.length > 0 && { prelude: names }) } };
}

/** Loads a source, a binary, a document or a folder. */
export function loadProject(
  given: string,
  includeFolders: string[] = [],
  warn: Warn = () => {},
  prelude: string[] = [],
): DiskProject {
  const path = absolutePath(given);
  const isFolder = statOf(path)?.isDirectory();
  const root = isFolder ? path : folderOf(path);
  const own = isFolder
    ? loadFolder(path, warn)
    : isDocumentFile(path)
      ? loadDocument(path, given)
      : loadFile(path, given, warn);
  const content = withPrelude(own, root, prelude);
  // A document can give a source another name than it has on disk. Its headers still lie beside the real file.
  const realFolders = [...content.paths]
    .filter(([name, real]) => real !== resolve(root, name))
    .map(([, real]) => folderOf(real));
  return {
    ...content,
    root,
    isTrusted: true,
    named: [root, ...includeFolders],
    includeFolders: [...new Set([...realFolders, ...includeFolders])],
  };
}
