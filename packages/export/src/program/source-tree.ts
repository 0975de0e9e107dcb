import { folderOf, isAbsolute, resolve } from "@clplay/protocol/paths";
import {
  type IncludeGraph,
  includeLines,
  includeOf,
  scanFileMacros,
  scanFileNames,
  scanIncludes,
  summitOf,
} from "@clplay/source/includes";

/** A main file and its headers, with no trace of where they lay. */
export interface SourceTree {
  main: string;
  prelude: string[];
  files: Map<string, string>;
  /** The search folders that matter: their places in the tree, by their paths in the graph. */
  folders: Map<string, string>;
  /** New names for headers that are included by an absolute path. They are relative to the tree's root. */
  renamed: Map<string, string>;
}

const isWithin = (folder: string, path: string) => `${path}/`.startsWith(folder.replace(/\/?$/, "/"));

export function withRenamedHeaders(source: string, renamed: SourceTree["renamed"]): string {
  let [result, copiedTo] = ["", 0];
  for (const { text, start, end } of renamed.size > 0 ? scanFileNames(source) : []) {
    const name = renamed.get(includeOf(text).name);
    if (name === undefined) continue;
    result += `${source.slice(copiedTo, start)}"${name}"`;
    copiedTo = end;
  }
  return result + source.slice(copiedTo);
}

/**
 * Moves the files below `src`, `include`, `include2` and so on. Folders stay together only as far as an include leads
 * from one to another, so the names above them are dropped.
 */
export function sourceTree(
  main: string,
  {
    files,
    folders,
    computed,
    prelude = [],
  }: Pick<IncludeGraph, "files" | "folders" | "computed"> & { prelude?: string[] },
  defineValues: string[],
): SourceTree {
  const paths = [...files.keys()];
  const holdsFiles = (folder: string) => paths.some((path) => isWithin(folder, path));
  const searched = new Set([folderOf(main), ...(computed.size > 0 ? folders.filter(holdsFiles) : [])]);
  const reached = new Set(paths.map(folderOf));
  const absolute = new Set<string>();
  const fromDefines = defineValues.flatMap((value) => [includeOf(value), includeOf(`"${value}"`)]);
  for (const [path, text] of files) {
    const guesses = computed.size > 0 ? [...scanFileMacros(text), ...(path === main ? fromDefines : [])] : [];
    const before = path === main ? scanIncludes(includeLines(main, prelude)) : [];
    for (const { name } of [...before, ...scanIncludes(text), ...guesses]) {
      for (const folder of [folderOf(path), ...folders].filter((base) => files.has(resolve(base, name)))) {
        if (isAbsolute(name)) absolute.add(name);
        else {
          searched.add(folder);
          reached.add(summitOf(folder, name));
        }
      }
    }
  }
  const all = [...new Set([...searched, ...reached])];
  const tops = all.filter((folder) => !all.some((other) => other !== folder && isWithin(other, folder)));
  const placeOf = (path: string) => {
    const at = tops.findIndex((top) => isWithin(top, path));
    const others = tops.slice(0, at + 1).filter((top) => !isWithin(top, main)).length;
    const top = isWithin(tops[at] ?? "", main) ? "src" : `include${others > 1 ? others : ""}`;
    return resolve(top, path.slice(tops[at]?.length).replace(/^\//, ""));
  };
  const renamed = new Map([...absolute].map((name) => [name, placeOf(resolve("", name))]));
  return {
    main: placeOf(main),
    prelude: prelude.map(placeOf),
    files: new Map([...files].map(([path, text]) => [placeOf(path), withRenamedHeaders(text, renamed)])),
    folders: new Map(folders.filter((folder) => searched.has(folder)).map((folder) => [folder, placeOf(folder)])),
    renamed,
  };
}
