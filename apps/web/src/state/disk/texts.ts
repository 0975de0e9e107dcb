import type { ClDocument } from "@clplay/protocol";
import type { Draft } from "../drafts/draft.ts";

/** The document as its own file holds it: the files that it named by path stay so. */
function asDocumentFile(document: ClDocument, knownText: string): string {
  const known: ClDocument = JSON.parse(knownText);
  const files = Object.entries(document.files).map(([name, file]) => {
    const old = known.files[name];
    return [name, typeof old === "object" && old.path !== undefined ? old : file];
  });
  const updated = { ...known, ...document, files: Object.fromEntries(files) };
  const sorted = (_: string, value: unknown) =>
    value && typeof value === "object" && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  return JSON.stringify(updated, sorted) === JSON.stringify(known, sorted)
    ? knownText
    : `${JSON.stringify(updated, null, 2)}\n`;
}

/** What each file on disk would hold if the draft were saved now. */
export function diskTexts({ document, disk }: Draft): Map<string, string> {
  const { documentFile, known = {} } = disk ?? {};
  const texts = new Map<string, string>();
  for (const [name, file] of Object.entries(disk ? document.files : {})) {
    if (typeof file === "string" && (documentFile === undefined || Object.hasOwn(known, name))) texts.set(name, file);
  }
  if (documentFile !== undefined) texts.set(documentFile, asDocumentFile(document, known[documentFile] ?? ""));
  return texts;
}

export const unsavedFiles = (draft: Draft) =>
  [...diskTexts(draft)].filter(([name, text]) => text !== draft.disk?.known[name]);
