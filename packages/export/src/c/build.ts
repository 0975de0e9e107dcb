import type { Device } from "@clplay/protocol";
import { includeLines, scanIncludes } from "@clplay/source/includes";
import { definesForDriver, flagsForDriver, isForPlatform } from "@clplay/source/options";
import type { Declarations } from "./declarations.ts";
import { type SourceTree, withRenamedHeaders } from "./source-tree.ts";
import { type ExportedCode, linesArray, linksOf, treeCode } from "./sources.ts";
import { block, comment, label, literal, paragraphs, piecesOf } from "./text.ts";

type Options = ExportedCode["options"];

/** For such a device clplay adds none of its own flags, which only make drivers report more. */
const PLAIN_DEVICE = { version: "OpenCL 1.0", extensions: [] };

const isOn = (platform: string) => `platform_is(${literal(platform.trim().toLowerCase())})`;

const appending = (variable: string, text: string) =>
  piecesOf(text).map((piece) => `append(&${variable}, ${literal(piece)});`);

function onPlatform(platform: string | undefined, lines: string[]): string[] {
  return platform === undefined || lines.length === 0 ? lines : block(`if (${isOn(platform)})`, lines);
}

const optionWords = (words: string[], platform?: string) =>
  onPlatform(
    platform,
    words.flatMap((word) => appending("options", word)),
  );

/** Gives each define once, with the last value that applies: compilers warn of a second one. */
function definesCode(options: Options, give: (name: string, value: string) => string[]): string[] {
  const names = new Set(options.flatMap(({ defines }) => [...defines.keys()]));
  return [...names].flatMap((name) =>
    options.reduce<string[]>((earlier, { platform, defines }) => {
      const value = defines.get(name);
      if (value === undefined) return earlier;
      if (platform === undefined || earlier.length === 0) return onPlatform(platform, give(name, value));
      return [...block(`if (${isOn(platform)})`, give(name, value), "} else {"), ...block("", earlier).slice(1)];
    }, []),
  );
}

/** Sizes are numbers in the exported program, so it must not run where a define that they came from is another. */
function sizeGuards(options: Options, device: Device, used: Set<string>): string[] {
  return [...used].flatMap((name) => {
    const parts = options.filter(({ defines }) => defines.has(name));
    const applying = parts.findLast(({ platform }) => platform === undefined || isForPlatform(platform, device));
    const isSame = parts.reduce((earlier, { platform, defines }) => {
      const here = defines.get(name) === applying?.defines.get(name) ? "1" : "0";
      if (platform === undefined || here === earlier) return here;
      if (/^[01]$/.test(earlier)) return `${here === "1" ? "" : "!"}${isOn(platform)}`;
      return `(${isOn(platform)} ? ${here} : ${earlier})`;
    }, "0");
    const message = `${name} has another value on this platform, and sizes or arguments depend on it. Export again for this device.`;
    return isSame === "1" ? [] : [`if (${`!${isSame}`.replace("!!", "")}) fail("%s", ${label(message)});`];
  });
}

function fromSource(tree: SourceTree, options: Options): { sources: string[]; statements: string[] } {
  const forDriver = (defines: Map<string, string>) => definesForDriver({ flags: [], includeFolders: [], defines });
  const asLines = options.some(({ defines }) => forDriver(defines).lines.length > 0);
  const defines = definesCode(options, (name, value) =>
    asLines
      ? appending(
          "text",
          `${withRenamedHeaders(`#define ${name} ${value}`, tree.renamed)}\n${value.endsWith("\\") ? "\n" : ""}`,
        )
      : optionWords([` -D${name}=${value}`]),
  );
  const main = tree.files.get(tree.main) ?? "";
  if (!asLines && tree.prelude.length === 0 && scanIncludes(main).length === 0)
    return {
      sources: linesArray("source", tree.main, main),
      statements: [...defines, "build_source(source, options);"],
    };
  const links = linksOf(tree);
  const searching = options.flatMap(({ platform, includeFolders }) =>
    optionWords(
      includeFolders.map((folder) => ` -I ${links.get(folder) ?? folder}`),
      platform,
    ),
  );
  return {
    sources: treeCode(tree),
    statements: [
      ...searching,
      ...optionWords(tree.renamed.size > 0 ? [" -I ."] : []),
      "char *text = NULL;",
      ...(asLines ? [comment("Drivers disagree on spaces and quotes in options, so the defines go in the text.")] : []),
      ...defines,
      ...appending("text", includeLines(tree.main, [...tree.prelude, tree.main])),
      "build_among(files, sizeof files / sizeof files[0], text, options);",
      "free(text);",
    ],
  };
}

function fromBinary(binary: Uint8Array, declarations: Declarations) {
  const name = declarations.embed("binary", binary.length, (bytes) => bytes.set(binary));
  return { sources: [], statements: [`build_binary(${name}, sizeof ${name}, options);`] };
}

/** Defines the sources and `build_program`. */
export function buildCode(
  { program, options }: ExportedCode,
  device: Device,
  usedDefines: Set<string>,
  declarations: Declarations,
): string[] {
  const { sources, statements } =
    "binary" in program ? fromBinary(program.binary, declarations) : fromSource(program, options);
  const flags = options.flatMap((part) =>
    optionWords(
      flagsForDriver(part, PLAIN_DEVICE).map((flag) => ` ${flag}`),
      part.platform,
    ),
  );
  return paragraphs([
    sources,
    block("static void build_program(void)", [
      ...sizeGuards(options, device, usedDefines),
      "char *options = NULL;",
      ...flags,
      ...statements,
      "free(options);",
    ]),
  ]);
}
