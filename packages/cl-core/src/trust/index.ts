import { type ClDocument, messageOf, textFilesOf } from "@clplay/protocol";
import { resolveIncludes, scanPossibleIncludes, VIRTUAL_ROOT } from "../includes/index.ts";
import { type BuildOptions, isKnownFlag, optionsOf } from "../options/index.ts";
import { folderOf, leavesFolder, resolve } from "../paths/index.ts";

function outsideIncludes(document: ClDocument, options: BuildOptions): string[] {
  const files = textFilesOf(document);
  const graph = resolveIncludes({ root: VIRTUAL_ROOT, main: document.main, files, options });
  // The user may make any file the main one later, so the files that nothing includes yet count too.
  const elsewhere = Object.entries(files).flatMap(([name, text]) =>
    scanPossibleIncludes(text).filter(
      (include) => include.form === "computed" || leavesFolder(resolve(folderOf(name), include.name)),
    ),
  );
  return [...new Set([...graph.missing, ...elsewhere.map(({ name }) => name)])];
}

/** What a document from someone else could do beyond compiling its own text. Each needs the user's confirmation. */
export function risksOf(document: ClDocument): string[] {
  try {
    return risksWith(document, optionsOf(document));
  } catch (error) {
    return [messageOf(error)];
  }
}

function risksWith(document: ClDocument, options: BuildOptions): string[] {
  return [
    ...options.flags
      .filter((flag) => !isKnownFlag(flag))
      .map((flag) => `The option ${flag} is not a known one. Options can load plug-ins or write files.`),
    ...options.includeFolders
      .filter((folder) => leavesFolder(resolve("", folder)))
      .map((folder) => `-I ${folder} reads headers from your disk.`),
    ...outsideIncludes(document, options).map((name) => `#include ${name} can read a file from outside the document.`),
    ...Object.keys(document.files)
      .filter((name) => name === document.main && typeof document.files[name] !== "string")
      .map((name) => `${name} is a compiled binary. A driver can run its code while loading it.`),
  ];
}
