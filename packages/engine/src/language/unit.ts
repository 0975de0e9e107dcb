import type { ClDocument, Device } from "@clplay/protocol";
import { resolve } from "@clplay/protocol/paths";
import { type IncludeGraph, VIRTUAL_ROOT } from "@clplay/source/includes";
import { optionsOf } from "@clplay/source/options";
import { isCSharpFile } from "@clplay/source/text";
import { sha256 } from "../build/prepared-program.ts";
import { copiesOf } from "../project/copies.ts";
import { includesOf, type Project } from "../project/includes.ts";
import { clangFlags } from "./flags.ts";

/** A source with its headers, set up for one device. Paths are absolute, and the user's own. */
export interface Unit {
  device: Device;
  isTrusted: boolean;
  main: string;
  /** The files that go before the main one. */
  prelude: string[];
  /** The main file and its headers, with lines that end in LF. */
  files: Map<string, string>;
  flags: string[];
  /** The user's flags, as the driver gets them. */
  options: string;
  /** Searched among the copies of `files`. */
  folders: string[];
  /** Searched on disk, for includes that a macro names. */
  realFolders: string[];
  /** Whether `files` holds all that the compiler can read. Only then does one key mean one result. */
  isComplete: boolean;
  key: string;
  /** Changes with everything but the main file's text. */
  setupKey: string;
  /** The file that an include in another one leads to. */
  targetOf: IncludeGraph["targetOf"];
  pathOf(name: string): string;
  nameOf(path: string): string;
}

/** As Monaco shows a text: no BOM, and a lone CR ends a line too. */
export const asEdited = (text: string) => text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");

export const isOpenClText = (document: ClDocument, name: string) =>
  typeof document.files[name] === "string" && !isCSharpFile(name);

export function unitOf(project: Project, device: Device): Unit {
  const { document, root = VIRTUAL_ROOT, isTrusted = false } = project;
  const options = optionsOf(document, device);
  const graph = includesOf(project, options);
  const pathOf = (name: string) => resolve(root, name);
  const main = pathOf(document.main);
  const isComputed = graph.computed.size > 0;
  const { files: copies, realFolders, userName } = copiesOf(project, graph);
  const files = new Map([...copies].map(([path, text]) => [path, asEdited(text)]));
  const flags = clangFlags(options, device);
  const headers = [...files].filter(([path]) => path !== main).flat();
  const setupKey = sha256(
    JSON.stringify([
      device.id,
      isTrusted,
      main,
      graph.prelude,
      flags,
      options.flags,
      graph.folders,
      headers.map((text) => sha256(text)),
    ]),
  );
  return {
    device,
    isTrusted,
    main,
    prelude: graph.prelude,
    files,
    flags,
    options: options.flags.join(" "),
    folders: graph.folders,
    realFolders,
    isComplete: realFolders.length === 0 && !(isComputed && graph.absolute.size > 0),
    key: sha256(setupKey + files.get(main)),
    setupKey,
    targetOf: graph.targetOf,
    pathOf,
    nameOf: userName,
  };
}
