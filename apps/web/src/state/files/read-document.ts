import { badInput, type ClDocument, checkDocument, documentSchema, parseDocument, textFilesOf } from "@clplay/protocol";
import { folderOf, resolve } from "@clplay/protocol/paths";
import { includedBy } from "@clplay/source/includes";
import { isSourceFile } from "@clplay/source/text";
import { asData, bytesOf } from "./bytes.ts";
import { readTexts } from "./read-texts.ts";

/**
 * A document can name files by path only among those that were opened with it. Of those, it also gets the ones that it
 * includes. `used` are the files whose content it shows.
 */
export async function readDocument(
  name: string,
  file: File,
  files: Map<string, File>,
): Promise<{ document: ClDocument; used: string[] }> {
  const document = parseDocument(new TextDecoder().decode(await bytesOf(file)), name, documentSchema);
  const folder = folderOf(name);
  const prefix = folder && `${folder}/`;
  const paths = new Map(
    [...files.keys()].filter((path) => path.startsWith(prefix)).map((path) => [path.slice(prefix.length), path]),
  );
  const named = Object.entries(document.files).flatMap(([key, entry]) =>
    typeof entry === "string" || entry.path === undefined ? [] : [[key, entry.path] as const],
  );
  for (const [key, path] of named) {
    if (!files.has(resolve(folder, path)))
      throw badInput(`${name} needs ${path}. Open the two together, or run \`clplay ${name}\`.`);
    paths.set(key, resolve(folder, path));
  }
  const byKey = new Map([...paths].map(([key, path]) => [key, files.get(path) as File]));
  const inline = textFilesOf(document);
  const isIncluded = includedBy(Object.values(inline));
  const isText = (key: string) =>
    isIncluded(key) || document.prelude?.includes(key) || (isSourceFile(key) && Object.hasOwn(document.files, key));
  const { texts, problems } = await readTexts(byKey, [...byKey.keys()].filter(isText));
  for (const [key] of named) {
    if (isSourceFile(key) && problems.has(key)) throw badInput(problems.get(key) ?? "");
    if (!Object.hasOwn(texts, key)) document.files[key] = await asData(byKey.get(key) as File);
  }
  Object.assign(document.files, texts, inline);
  const shown = [
    ...named.map(([key]) => key),
    ...Object.keys(texts).filter((key) => document.files[key] === texts[key]),
  ];
  return { document: checkDocument(document, name), used: [name, ...shown.flatMap((key) => paths.get(key) ?? [])] };
}
