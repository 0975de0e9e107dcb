import { type ClDocument, messageOf, textFilesOf } from "@clplay/protocol";
import { folderOf, leavesFolder, resolve } from "@clplay/protocol/paths";
import { resolveIncludes, scanPossibleIncludes, VIRTUAL_ROOT } from "../includes/index.ts";
import { type BuildOptions, isKnownFlag, optionsOf, parseOptions } from "../options/index.ts";
import { unwrapped } from "../text/unwrap.ts";
import { fileAccessIn } from "./file-access.ts";

/** Each text in every way that a compiler may read it. C++ for OpenCL has no trigraphs, and `\u00A0` is a blank. */
const readingsOf = (written: string) => [
  ...new Set(
    [written, unwrapped(written)].flatMap((text) => [
      text,
      text.replaceAll("??", "? ?"),
      text.replace(/\\(?:u|U0000)[\da-fA-F]{4}/g, " "),
    ]),
  ),
];

/** A define's value is source too. Those of every platform count. */
function definesOf({ options = "", platformOptions = {}, defines = {}, buffers = {} }: ClDocument): string[] {
  const given = [options, ...Object.values(platformOptions)].flatMap((text) => [...parseOptions(text).defines]);
  const tables = [defines, ...Object.values(buffers).map(({ expect }) => expect?.defines ?? {})];
  return [...given, ...tables.flatMap((table) => Object.entries(table))].map(
    ([name, value]) => `#define ${name} ${value}`,
  );
}

function outsideIncludes(document: ClDocument, options: BuildOptions, defines: string[]): string[] {
  const files = textFilesOf(document);
  const graph = resolveIncludes({ ...document, root: VIRTUAL_ROOT, files, options });
  // The user may make any file the main one later, so the files that nothing includes yet count too.
  const texts = [...Object.entries(files), ...defines.map((line) => [document.main, line] as const)];
  const elsewhere = texts.flatMap(([name, text]) =>
    readingsOf(text)
      .flatMap(scanPossibleIncludes)
      .filter((include) => include.form === "computed" || leavesFolder(resolve(folderOf(name), include.name))),
  );
  return [...new Set([...graph.missing, ...elsewhere.map(({ name }) => name)])];
}

/** What a document from someone else could do beyond compiling its own text. Each needs the user's confirmation. */
export function risksOf(document: ClDocument): string[] {
  // A fault in one platform's options must not hide what the others do.
  const faults: string[] = [];
  const unlessFaulty = <Result>(work: () => Result): Result | undefined => {
    try {
      return work();
    } catch (error) {
      faults.push(messageOf(error));
      return undefined;
    }
  };
  const readable = (text = "") => (unlessFaulty(() => parseOptions(text)) ? text : "");
  const platformOptions = Object.fromEntries(
    Object.entries(document.platformOptions ?? {}).map(([platform, text]) => [platform, readable(text)]),
  );
  const sound = { ...document, options: readable(document.options), platformOptions };
  const [options, defines] = [optionsOf(sound), definesOf(sound)];
  return [
    ...risksWith(
      document,
      options,
      unlessFaulty(() => outsideIncludes(document, options, defines)),
    ),
    ...fileAccessIn([...Object.values(textFilesOf(document)), ...defines].flatMap(readingsOf)),
    ...faults,
  ];
}

function risksWith(document: ClDocument, options: BuildOptions, includes: string[] = []): string[] {
  return [
    ...options.flags
      .filter((flag) => !isKnownFlag(flag))
      .map((flag) => `The option ${flag} is not a known one. Options can load plug-ins or write files.`),
    ...options.includeFolders
      .filter((folder) => leavesFolder(resolve("", folder)))
      .map((folder) => `-I ${folder} reads headers from your disk.`),
    ...includes.map((name) => `#include ${name} can read a file from outside the document.`),
    ...Object.keys(document.files)
      .filter((name) => name === document.main && typeof document.files[name] !== "string")
      .map((name) => `${name} is a compiled binary. A driver can run its code while loading it.`),
  ];
}
