import { type ClDocument, textFilesOf } from "@clplay/protocol";
import { withoutComments } from "@clplay/source/lexer";
import { translate } from "./prepare-csharp.ts";

const WORD = /[\p{L}_][\p{L}\p{N}_]*/gu;
const TYPE = /\b(?:class|struct|enum|interface|record)\s+(?!class\b|struct\b)@?([\p{L}_][\p{L}\p{N}_]*)/gu;

/** The main file, and those that declare a type which one of these names. */
function reachedFrom(main: string, files: Record<string, string>): Set<string> {
  const code = new Map(Object.entries(files).map(([name, text]) => [name, withoutComments(text)]));
  const types = [...code].flatMap(([file, text]) => [...text.matchAll(TYPE)].map(([, type = ""]) => ({ file, type })));
  const reached = new Set([
    main,
    ...[...code].flatMap(([name, text]) => (/\bglobal\s+using\b/.test(text) ? name : [])),
  ]);
  for (const name of reached) {
    const words = new Set(code.get(name)?.match(WORD));
    for (const { file, type } of types) if (words.has(type)) reached.add(file);
  }
  return reached;
}

/** Leaves out the C# files that the main one does not use. All stay unless it translates the same without them. */
export async function withUsedSiblings(document: ClDocument): Promise<ClDocument> {
  const all = textFilesOf(document);
  const reached = reachedFrom(document.main, all);
  const files = Object.fromEntries(Object.entries(all).filter(([name]) => reached.has(name)));
  if (reached.size === Object.keys(all).length) return document;
  const outcomeOf = async (some: Record<string, string>) =>
    JSON.stringify((await translate(some, document.main)).kernels.map(({ code, diagnostics }) => [code, diagnostics]));
  return (await outcomeOf(all)) === (await outcomeOf(files)) ? { ...document, files } : document;
}
