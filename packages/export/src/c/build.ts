import type { Device } from "@clplay/protocol";
import { baseName } from "@clplay/protocol/paths";
import { isForPlatform } from "@clplay/source/options";
import type { Outline } from "../program/outline.ts";
import { type BuildFolder, DEFINE_LINES, describeOtherValue, type OptionPart, type Recipe } from "../program/recipe.ts";
import { paragraphs } from "../program/text.ts";
import type { Declarations } from "./declarations.ts";
import { identifiers } from "./names.ts";
import { block, comment, label, literal, piecesOf } from "./text.ts";

const isOn = (platform: string) => `platform_is(${literal(platform)})`;

const appending = (variable: string, text: string) =>
  piecesOf(text).map((piece) => `append(&${variable}, ${literal(piece)});`);

function onPlatform(platform: string | undefined, lines: string[]): string[] {
  return platform === undefined || lines.length === 0 ? lines : block(`if (${isOn(platform)})`, lines);
}

/** Gives each define once, with the last value that applies: compilers warn of a second one. */
function definesCode(options: OptionPart[], give: (name: string, value: string) => string[]): string[] {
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
function sizeGuards(options: OptionPart[], device: Device, used: Set<string>): string[] {
  return [...used].flatMap((name) => {
    const parts = options.filter(({ defines }) => defines.has(name));
    const applying = parts.findLast(({ platform }) => platform === undefined || isForPlatform(platform, device));
    const isSame = parts.reduce((earlier, { platform, defines }) => {
      const here = defines.get(name) === applying?.defines.get(name) ? "1" : "0";
      if (platform === undefined || here === earlier) return here;
      if (/^[01]$/.test(earlier)) return `${here === "1" ? "" : "!"}${isOn(platform)}`;
      return `(${isOn(platform)} ? ${here} : ${earlier})`;
    }, "0");
    const message = label(describeOtherValue(name));
    return isSame === "1" ? [] : [`if (${`!${isSame}`.replace("!!", "")}) fail("%s", ${message});`];
  });
}

/** A file as an array of its lines. */
function linesArray(name: string, text: string): string[] {
  const items = text
    .split(/(?<=\n)/)
    .flatMap(piecesOf)
    .map((piece) => `${literal(piece)},`);
  return block(`static const char *${name}[] =`, [...items, "NULL"], "};");
}

/** Defines `files`, the entries of the folder in which the program is built. */
function folderCode({ folders, links, files }: BuildFolder): string[] {
  const names = identifiers();
  const sources = [...files].map(([path, text]) => ({ path, text, name: `source_${names.for(baseName(path))}` }));
  const entries = [
    ...folders.map((folder) => `{${literal(folder)}, NULL, NULL},`),
    ...[...links].map(([folder, link]) => `{${literal(link)}, NULL, ${literal(folder)}},`),
    ...sources.map(({ path, name }) => `{${literal(path)}, ${name}, NULL},`),
  ];
  return paragraphs([
    ...sources.map(({ text, name }) => linesArray(name, text)),
    block("static const struct entry files[] =", entries, "};"),
  ]);
}

function building({ parts, program }: Recipe, declarations: Declarations): { sources: string[]; statements: string[] } {
  if ("binary" in program) {
    const build = `build_binary(bytes, ${program.binary.count}, options);`;
    const statements = [...declarations.allocated("bytes", program.binary, "unsigned char"), build, "free(bytes);"];
    return { sources: [], statements };
  }
  const asOptions = definesCode(parts, (name, value) => appending("options", ` -D${name}=${value}`));
  if ("source" in program)
    return {
      sources: linesArray("source", program.source),
      statements: [...asOptions, "build_source(source, options);"],
    };
  const { folder } = program;
  const asLines = definesCode(parts, (name, value) => appending("text", `#define ${name} ${value}\n`));
  return {
    sources: folderCode(folder),
    statements: [
      "char *text = NULL;",
      ...(folder.hasDefineLines ? [comment(DEFINE_LINES), ...asLines] : asOptions),
      ...appending("text", folder.includes),
      "build_among(files, sizeof files / sizeof files[0], text, options);",
      "free(text);",
    ],
  };
}

/** Defines the sources and `build_program`. */
export function buildCode({ recipe, context, usedDefines }: Outline, declarations: Declarations): string[] {
  const { sources, statements } = building(recipe, declarations);
  const flags = recipe.parts.flatMap(({ platform, words }) =>
    onPlatform(
      platform,
      words.flatMap((word) => appending("options", ` ${word}`)),
    ),
  );
  return paragraphs([
    sources,
    block("static void build_program(void)", [
      ...sizeGuards(recipe.parts, context.device, usedDefines),
      "char *options = NULL;",
      ...flags,
      ...statements,
      "free(options);",
    ]),
  ]);
}
