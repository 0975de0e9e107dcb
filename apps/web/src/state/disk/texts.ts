import { type ClDocument, withFormat } from "@clplay/protocol";
import type { Draft } from "../drafts/draft.ts";
import { shelfKeyOf, shelvedIn, withoutShelved } from "../setup/shelf.ts";

/** The document as its own file holds it: the files that it named by path stay so. */
function asDocumentFile({ document, otherSetups }: Draft, knownText: string): string {
  const known: ClDocument = JSON.parse(knownText);
  // Choosing another kernel must not take the first one's settings out of the file.
  const unlaunched = withoutShelved(Object.fromEntries(shelvedIn(otherSetups)), shelfKeyOf(document));
  const files = Object.entries(document.files).map(([name, file]) => {
    const old = known.files[name];
    return [name, typeof old === "object" && old.path !== undefined ? old : file];
  });
  const updated = {
    ...known,
    ...document,
    files: Object.fromEntries(files),
    _unlaunched: Object.keys(unlaunched).length > 0 ? unlaunched : document._unlaunched,
  };
  const sorted = (_: string, value: unknown) =>
    value && typeof value === "object" && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  return JSON.stringify({ ...updated, version: known.version }, sorted) === JSON.stringify(known, sorted)
    ? knownText
    : `${JSON.stringify(withFormat(updated), null, 2)}\n`;
}

/** What a file held when the page last read or wrote it. */
export const knownText = ({ disk }: Pick<Draft, "disk">, name: string) =>
  disk && Object.hasOwn(disk.known, name) ? disk.known[name] : undefined;

/** The files that the draft's document file names by path. Those names stand for the disk's files and no others. */
export function namesByPath(draft: Pick<Draft, "disk">): string[] {
  const text = draft.disk?.documentFile && knownText(draft, draft.disk.documentFile);
  const files: ClDocument["files"] = text ? JSON.parse(text).files : {};
  return Object.entries(files).flatMap(([name, file]) =>
    typeof file === "object" && file.path !== undefined ? name : [],
  );
}

/** What a file on disk would hold if the draft were saved now. */
export function diskTextOf(draft: Draft, name: string): string | undefined {
  const { disk, document } = draft;
  const [known, file] = [knownText(draft, name), document.files[name]];
  if (!disk || (disk.documentFile !== undefined && known === undefined)) return undefined;
  if (name === disk.documentFile) return asDocumentFile(draft, known ?? "");
  return typeof file === "string" ? file : undefined;
}

/** Whether the disk has this file as the page shows it. */
export function isOnDisk(draft: Draft, name: string): boolean {
  const known = knownText(draft, name);
  return known !== undefined && known === diskTextOf(draft, name) && !draft.disk?.missing?.includes(name);
}

export function unsavedFiles(draft: Draft): [name: string, text: string][] {
  const { documentFile } = draft.disk ?? {};
  return [...Object.keys(draft.document.files), ...(documentFile === undefined ? [] : [documentFile])].flatMap(
    (name) => {
      const text = diskTextOf(draft, name);
      return text === undefined || isOnDisk(draft, name) ? [] : [[name, text]];
    },
  );
}
