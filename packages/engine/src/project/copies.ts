import { isInside, nameWithin, statOf } from "@clplay/jobs/disk";
import { textFilesOf } from "@clplay/protocol";
import { resolve } from "@clplay/protocol/paths";
import { type IncludeGraph, VIRTUAL_ROOT } from "@clplay/source/includes";
import { unwrapped } from "@clplay/source/text";
import type { Project } from "./includes.ts";

/** What a compiler is given of a project: copies of its files, and real folders for the includes that a macro names. */
export function copiesOf({ document, root: onDisk, isTrusted }: Project, graph: IncludeGraph) {
  const root = onDisk ?? VIRTUAL_ROOT;
  const isComputed = graph.computed.size > 0;
  const own = Object.entries(isComputed ? textFilesOf(document) : {}).map(
    ([name, text]) => [resolve(root, name), text] as const,
  );
  // An empty file makes a folder exist.
  const passed = [...graph.passedFolders].map((folder) => [`${folder}/.folder`, ""] as const);
  return {
    files: new Map([...graph.files, ...own, ...passed].map(([path, text]) => [path, unwrapped(text)])),
    realFolders: graph.folders.filter(
      (folder) => isTrusted && isComputed && !isInside(VIRTUAL_ROOT, folder) && statOf(folder),
    ),
    userName: (path: string) =>
      graph.absolute.has(path) || (!onDisk && !isInside(root, path)) ? path : nameWithin(root, path),
  };
}
