import { badInput } from "@clplay/protocol/errors";
import { baseName, folderOf } from "@clplay/protocol/paths";
import type { BuildOptions } from "@clplay/source/options";
import { Names } from "./names.ts";
import type { SourceTree } from "./source-tree.ts";
import { block, literal, paragraphs, piecesOf } from "./text.ts";

export interface ExportedCode {
  program: SourceTree | { binary: Uint8Array };
  /**
   * In the order in which they apply, so a later define replaces an earlier one. Those with a platform apply to it alone.
   * The include folders are places in the tree.
   */
  options: (BuildOptions & { platform?: string })[];
}

/** A file as an array of its lines. */
export function linesArray(name: string, path: string, text: string): string[] {
  if (text.includes("\0")) throw badInput(`${baseName(path)} holds a NUL character, which a C string cannot.`);
  const lines = text
    .replace(/^\uFEFF/, "")
    .replace(/(?<!\n)$/, "\n")
    .split(/(?<=\n)/);
  const items = lines.flatMap(piecesOf).map((piece) => `${literal(piece)},`);
  return block(`static const char *${name}[] =`, [...items, "NULL"], "};");
}

/** PoCL cannot take a folder with a space after `-I`, so any unusual name is reached through a link. */
export const linksOf = ({ folders }: SourceTree) =>
  new Map(
    [...folders.values()].filter((folder) => !/^[\w./-]+$/.test(folder)).map((folder, at) => [folder, `link${at}`]),
  );

const withParents = (folder: string): string[] => (folder === "" ? [] : [...withParents(folderOf(folder)), folder]);

/** Defines `files`, the entries of the folder in which the program is built. */
export function treeCode(tree: SourceTree): string[] {
  const names = new Names();
  const files = [...tree.files].map(([path, text]) => ({ path, text, name: `source_${names.for(baseName(path))}` }));
  const folders = new Set([...files.map(({ path }) => folderOf(path)), ...tree.folders.values()].flatMap(withParents));
  const entries = [
    ...[...folders].map((folder) => `{.path = ${literal(folder)}},`),
    ...[...linksOf(tree)].map(([folder, link]) => `{.path = ${literal(link)}, .link = ${literal(folder)}},`),
    ...files.map(({ path, name }) => `{.path = ${literal(path)}, .lines = ${name}},`),
  ];
  return paragraphs([
    ...files.map(({ path, text, name }) => linesArray(name, path, text)),
    block("static const struct entry files[] =", entries, "};"),
  ]);
}
