import { sum } from "@clplay/experiment/data";
import { referenceDocument, withReferenceSources } from "@clplay/experiment/reference-sources";
import { isInside, isReallyInside, nameWithin, readBytes, statOf } from "@clplay/jobs/disk";
import { badInput, type ClDocument, entryOf, hasOwnProgram, isOnDisk, limits } from "@clplay/protocol";
import { folderOf, resolve } from "@clplay/protocol/paths";
import { formatOptions, optionsOf, parseOptions } from "@clplay/source/options";
import { isSourceFile } from "@clplay/source/text";
import { includesOf } from "./includes.ts";
import type { DiskProject } from "./load.ts";

const mapValues = <From, To>(record: Record<string, From>, map: (value: From, key: string) => To) =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key, map(value, key)]));

/** A hidden file, such as a key below a named home folder, is never meant. */
export const mayShow = (named: string[], path: string) =>
  isReallyInside(
    named.filter((folder) => !/(^|\/)\./.test(nameWithin(folder, path))),
    path,
  );

function checkShown({ named, documentFile }: DiskProject, path: string): void {
  if (!documentFile || mayShow(named, path)) return;
  throw badInput(
    `The document names ${path}, which is hidden or outside its folder. To allow it, add -I ${folderOf(path)}`,
  );
}

/** A file that the project's document names by path, as base64. */
export function readData(project: DiskProject, path: string): string {
  const bytes = readBytes(path);
  checkShown(project, path);
  return bytes.toString("base64");
}

/** The size of a capture's data file that is too large to be sent to the page and back with each request. */
export function sizeKeptOnDisk({ document }: DiskProject, name: string): number | undefined {
  const file = document.files[name];
  const isData = document.capture && name !== document.main && typeof file === "object";
  const size = isData && file.path !== undefined ? statOf(file.path)?.size : undefined;
  return size !== undefined && size > limits.pageDataBytes ? size : undefined;
}

/** A client can ask for a data file only by its name, and only for one that the document on disk names. */
export function withDataPaths(project: DiskProject, document: ClDocument): ClDocument {
  const files = Object.entries(document.files).map(([name, file]) => {
    const own = entryOf(project.document.files, name);
    if (!isOnDisk(file) || typeof own !== "object" || own.path === undefined) return [name, file];
    checkShown(project, own.path);
    return [name, own];
  });
  return { ...document, files: Object.fromEntries(files) };
}

/** For a document that is to stand by itself: with all of its data if that fits, and else as the page has it. */
export function withAllData(project: DiskProject): ClDocument {
  const sizes = Object.keys(project.document.files).map((name) => sizeKeptOnDisk(project, name) ?? 0);
  return embedded(project, sum(sizes) * (4 / 3) < limits.documentBytes);
}

/** Puts the data that a document names by path into it. */
export function embedded(project: DiskProject, takesLarge = false): ClDocument {
  const { document, paths } = project;
  for (const path of paths.values()) checkShown(project, path);
  const files = mapValues(document.files, (file, name) => {
    if (typeof file === "string" || file.path === undefined) return file;
    const { path, ...rest } = file;
    const onDisk = takesLarge ? undefined : sizeKeptOnDisk(project, name);
    return onDisk === undefined ? { ...rest, base64: readData(project, path) } : { ...rest, onDisk };
  });
  return { ...document, files };
}

/** The headers on disk that a document may use on any platform, and whether each may be shown. */
export function headersOf(project: DiskProject) {
  const { document, root, named } = project;
  const headers = new Map<string, string>();
  const leftOut = new Set<string>();
  const ownFiles = new Set([document.main, ...(document.prelude ?? [])]);
  const platforms =
    typeof document.files[document.main] === "string" ? ["", ...Object.keys(document.platformOptions ?? {})] : [];
  const specs = [document, ...(document.cases ?? [])].flatMap(({ buffers = {} }) => Object.values(buffers));
  const references = specs.flatMap(({ expect }) =>
    expect && hasOwnProgram(expect) ? referenceDocument(document, expect) : [],
  );
  const programs = [document, ...references.filter(({ main }) => typeof document.files[main] === "string")];
  for (const [program, platform] of programs.flatMap((one) => platforms.map((name) => [one, name] as const))) {
    const graph = includesOf({ ...project, document: program }, optionsOf(program, { platform, suffix: "" }));
    for (const [path, text] of graph.files) {
      if (Object.hasOwn(document.files, nameWithin(root, path))) ownFiles.add(nameWithin(root, path));
      else if (mayShow(named, path) && !graph.absolute.has(path)) headers.set(path, text);
      else leftOut.add(nameWithin(root, path));
    }
  }
  return { headers, ownFiles, leftOut: [...leftOut] };
}

/** Makes a document that builds on another machine: with its headers, and with no path of this one. */
export function pack(project: DiskProject): { document: ClDocument; headers: string[]; leftOut: string[] } {
  const { document, root } = project;
  const { headers, ownFiles, leftOut } = headersOf(project);
  let top = root;
  for (const path of headers.keys()) while (!isInside(top, path)) top = folderOf(top);
  const moved = (name: string) => nameWithin(top, resolve(root, name));
  const files = Object.fromEntries([
    ...Object.entries(document.files).map(
      ([name, file]) =>
        [isSourceFile(name) || ownFiles.has(name) || project.paths.has(name) ? moved(name) : name, file] as const,
    ),
    ...[...headers].map(([path, text]) => [moved(path), text] as const),
  ]);
  const rewritten = (text: string, more: string[] = []) => {
    const options = parseOptions(text);
    const includeFolders = [...options.includeFolders, ...more]
      .filter((folder) => isInside(top, resolve(root, folder)))
      .map((folder) => moved(folder) || ".");
    return includeFolders.join("\n") === options.includeFolders.join("\n")
      ? text
      : formatOptions({ ...options, includeFolders });
  };
  const needed = project.includeFolders.filter((folder) => [...headers.keys()].some((path) => isInside(folder, path)));
  const oldRoot = top !== root && document.main.includes("/") ? [root] : [];
  const options = rewritten(document.options ?? "", [...needed, ...oldRoot]) || (document.options && "");
  const platformOptions = document.platformOptions && mapValues(document.platformOptions, (text) => rewritten(text));
  return {
    document: {
      ...document,
      main: moved(document.main),
      prelude: document.prelude?.map(moved),
      ...withReferenceSources(document, moved),
      files,
      options,
      platformOptions,
    },
    headers: [...headers.keys()].map(moved),
    leftOut,
  };
}
