import { ClplayError } from "@clplay/protocol/errors";
import { formatBytes, limits } from "@clplay/protocol/limits";
import { extensionOf, folderOf, isAbsolute, relative, resolve } from "@clplay/protocol/paths";
import type { BuildOptions } from "../options/index.ts";
import { unwrapped } from "../text/unwrap.ts";
import { type Include, includeOf, scanFileMacros, scanIncludes } from "./scan.ts";

/** Where a document that has no folder on disk is taken to lie. */
export const VIRTUAL_ROOT = "/clplay-document";

export interface IncludeGraph {
  /** The folders to search, in order. All paths here are absolute. */
  folders: string[];
  /** The files that go before the main one. */
  prelude: string[];
  /** The main file, the prelude and every header that they may reach, as they are written. */
  files: Map<string, string>;
  /** Headers that the source names by an absolute path, so the compiler reads them where they are. */
  absolute: Set<string>;
  /** Every path that was looked at outside the document, there or not: a change to one can change the build. */
  lookedAt: Set<string>;
  missing: Set<string>;
  /** Folders that an include goes into and out of again, as in `sub/../x.h`. The system needs them to exist. */
  passedFolders: Set<string>;
  /** The highest folder that each include with a `..` gets to. */
  climbedTo: Set<string>;
  /** Includes that a macro names, and that only the compiler can follow for sure. */
  computed: Set<string>;
  /** Whether any include was found. That can be the main file itself. */
  hasIncludes: boolean;
  /** Where an include in one of the files leads. For one that a macro names, those are the guesses. */
  targetOf(from: string, include: Include): string[];
}

interface Project {
  root: string;
  main: string;
  prelude?: string[];
  files: Record<string, string>;
  options: BuildOptions;
}

/** The lines with which a file at `from` includes some others. */
export const includeLines = (from: string, paths: string[]) =>
  paths.map((path) => `#include "${relative(folderOf(from), path)}"\n`).join("");

/** The highest folder on the way from a folder to a file. */
export const summitOf = (folder: string, name: string) =>
  resolve(folder, /^(\.\.\/)*/.exec(resolve("", name))?.[0] ?? "");

/** Follows the includes of a document's main file. The document's own files hide those on disk. */
export function resolveIncludes(
  { root, main, prelude = [], files, options }: Project,
  readOutside?: (path: string) => string | undefined,
): IncludeGraph {
  if (options.includeFolders.length > limits.includeFolders) {
    throw new ClplayError("limit", `A build is limited to ${limits.includeFolders} folders given with -I.`);
  }
  const own = new Map(Object.entries(files).map(([name, text]) => [resolve(root, name), text]));
  const mainPath = resolve(root, main);
  const searched = [folderOf(mainPath), ...options.includeFolders.map((folder) => resolve(root, folder))];
  const before = prelude.map((name) => resolve(root, name)).filter((path) => own.has(path) && path !== mainPath);
  const targets = new Map<string, string>();
  const guessed: string[] = [];
  const keyOf = (from: string, { form, name }: Include) => `${from}\0${form}\0${name}`;
  const graph: IncludeGraph = {
    folders: [...new Set([...searched, root])],
    prelude: before,
    files: new Map([mainPath, ...before].map((path) => [path, own.get(path) ?? ""])),
    absolute: new Set(),
    lookedAt: new Set(),
    missing: new Set(),
    passedFolders: new Set(),
    climbedTo: new Set(before.map((path) => summitOf(folderOf(mainPath), relative(folderOf(mainPath), path)))),
    computed: new Set(),
    hasIncludes: false,
    targetOf: (from, include) =>
      include.form === "computed" ? guessed : [targets.get(keyOf(from, include)) ?? []].flat(),
  };
  let bytes = 0;

  function read(path: string, onDiskToo: boolean) {
    const known = graph.files.get(path) ?? own.get(path);
    if (known !== undefined || !onDiskToo || graph.lookedAt.has(path)) return known;
    graph.lookedAt.add(path);
    const text = readOutside?.(path);
    bytes += text?.length ?? 0;
    if (bytes > limits.documentBytes || Math.max(graph.files.size, graph.missing.size) > limits.fileCount) {
      throw new ClplayError(
        "limit",
        `A source and its headers are limited to ${limits.fileCount} files and ${formatBytes(limits.documentBytes)}.`,
      );
    }
    return text;
  }

  function follow({ form, name }: Include, from: string): boolean {
    const nearby = form === "quoted" ? [folderOf(from), ...searched] : searched;
    for (const [at, folder] of [...nearby, root].entries()) {
      const path = resolve(folder, name);
      // The root is searched for the document's sake: on disk it may be only a common ancestor.
      const text = read(path, at < nearby.length);
      if (text === undefined) continue;
      graph.files.set(path, text);
      graph.hasIncludes = true;
      targets.set(keyOf(from, { form, name }), path);
      const detour = name.search(/(?<=[^./])\/\.\.\//);
      if (detour > 0) graph.passedFolders.add(resolve(folder, name.slice(0, detour)));
      if (name.includes("../")) graph.climbedTo.add(summitOf(folder, name));
      if (isAbsolute(name) || graph.absolute.has(from)) graph.absolute.add(path);
      return true;
    }
    return false;
  }

  const scanned = new Set<string>();
  function scanNewFiles() {
    for (const [path, text] of graph.files) {
      if (scanned.has(path)) continue;
      scanned.add(path);
      const distinct = new Map(scanIncludes(unwrapped(text)).map((include) => [include.form + include.name, include]));
      for (const include of distinct.values()) {
        if (include.form === "computed") graph.computed.add(include.name);
        else if (!follow(include, path)) graph.missing.add(include.name);
      }
    }
  }

  scanNewFiles();
  if (graph.computed.size > 0) {
    const values = [...options.defines.values()].flatMap((value) => [includeOf(value), includeOf(`"${value}"`)]);
    for (const guess of [...values, ...[...graph.files.values()].flatMap(scanFileMacros)]) {
      if (guess.form !== "computed" && /[a-z]/.test(extensionOf(guess.name)) && follow(guess, mainPath))
        guessed.push(...graph.targetOf(mainPath, guess));
    }
    scanNewFiles();
  }
  return graph;
}
