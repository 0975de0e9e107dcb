import type { ClDocument, Diagnostic } from "@clplay/protocol";
import { baseName, folderOf } from "@clplay/protocol/paths";
import { openCopyOf } from "@clplay/protocol/records";

/** As people sort: whatever the letter case, and 2 before 10. */
export const byName = new Intl.Collator("en", { numeric: true }).compare;

/** Data files have no tab. */
export const shownFilesOf = ({ files, main }: ClDocument) =>
  Object.keys(files).filter((name) => name === main || typeof files[name] === "string");

/** Folder by folder, the top one first. */
export const sortedFiles = (names: string[]) =>
  names.toSorted((a, b) => byName(folderOf(a), folderOf(b)) || byName(baseName(a), baseName(b)));

export type Trouble = "error" | "warning";

/** The worst that is known of each file. */
export function troublesOf(diagnostics: Diagnostic[]): Record<string, Trouble> {
  const troubles = openCopyOf<Trouble>();
  for (const { file, severity } of diagnostics)
    if (file !== undefined && severity !== "note" && troubles[file] !== "error") troubles[file] = severity;
  return troubles;
}
