import { badInput } from "@clplay/protocol/errors";
import { baseName, folderOf } from "@clplay/protocol/paths";
import { includeLines, scanIncludes } from "@clplay/source/includes";
import { type BuildOptions, definesForDriver, flagsForDriver } from "@clplay/source/options";
import { type Data, dataOfBytes } from "./data.ts";
import { type SourceTree, withRenamedHeaders } from "./source-tree.ts";

export interface ExportedCode {
  program: SourceTree | { binary: Uint8Array };
  /**
   * In the order in which they apply, so a later define replaces an earlier one. Those with a platform apply to it alone.
   * The include folders are places in the tree.
   */
  options: (BuildOptions & { platform?: string })[];
}

export interface OptionPart {
  /** In lower case. */
  platform?: string;
  words: string[];
  defines: Map<string, string>;
}

/** A folder to build in. */
export interface BuildFolder {
  /** Each after its parent. */
  folders: string[];
  /** By the folder that each leads to. */
  links: Map<string, string>;
  files: Map<string, string>;
  /** The source that the driver gets, which includes the prelude and the main file. */
  includes: string;
  /** Whether the defines go before that as lines, and not into the options. */
  hasDefineLines: boolean;
}

/** How a program in any language builds the code. */
export interface Recipe {
  parts: OptionPart[];
  program: { source: string } | { folder: BuildFolder } | { binary: Data };
}

/** For such a device clplay adds none of its own flags, which only make drivers report more. */
const PLAIN_DEVICE = { version: "OpenCL 1.0", extensions: [] };

export const DEFINE_LINES = "Drivers disagree on spaces and quotes in options, so the defines go in the text.";

export const describeOtherValue = (name: string) =>
  `${name} has another value on this platform, and sizes or arguments depend on it. Export again for this device.`;

function wholeLines(path: string, text: string): string {
  if (text.includes("\0")) throw badInput(`${baseName(path)} holds a NUL character, which a C string cannot.`);
  return text.replace(/^\uFEFF/, "").replace(/(?<!\n)$/, "\n");
}

const withParents = (folder: string): string[] => (folder === "" ? [] : [...withParents(folderOf(folder)), folder]);

function buildFolderOf({ main, prelude, files, folders }: SourceTree, hasDefineLines: boolean): BuildFolder {
  // PoCL cannot take a folder with a space after `-I`, so any unusual name is reached through a link.
  const unusual = [...folders.values()].filter((folder) => !/^[\w./-]+$/.test(folder));
  return {
    folders: [...new Set([...[...files.keys()].map(folderOf), ...folders.values()].flatMap(withParents))],
    links: new Map(unusual.map((folder, at) => [folder, `link${at}`])),
    files: new Map([...files].map(([path, text]) => [path, wholeLines(path, text)])),
    includes: includeLines(main, [...prelude, main]),
    hasDefineLines,
  };
}

export function recipeOf({ program: tree, options }: ExportedCode): Recipe {
  const parts = options.map((part) => ({
    platform: part.platform?.trim().toLowerCase(),
    words: flagsForDriver(part, PLAIN_DEVICE),
    defines: part.defines,
  }));
  if ("binary" in tree) return { parts, program: { binary: dataOfBytes("binary", tree.binary) } };
  const hasDefineLines = options.some((part) => definesForDriver(part).lines.length > 0);
  const main = tree.files.get(tree.main) ?? "";
  if (!hasDefineLines && tree.prelude.length === 0 && scanIncludes(main).length === 0)
    return { parts, program: { source: wholeLines(tree.main, main) } };

  const folder = buildFolderOf(tree, hasDefineLines);
  // A backslash at the end of a line would take in the next one.
  const asLine = (value: string) =>
    withRenamedHeaders(`#define X ${value}`, tree.renamed).slice("#define X ".length).replace(/\\$/, "\\\n");
  for (const [at, part] of parts.entries()) {
    part.words.push(...(options[at]?.includeFolders ?? []).map((place) => `-I ${folder.links.get(place) ?? place}`));
    if (hasDefineLines) part.defines = new Map([...part.defines].map(([name, value]) => [name, asLine(value)]));
  }
  if (tree.renamed.size > 0) parts.at(-1)?.words.push("-I .");
  return { parts, program: { folder } };
}
