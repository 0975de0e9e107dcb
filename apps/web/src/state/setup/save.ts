import { hiddenFiles, withoutFiles } from "@clplay/experiment/plan";
import type { ClDocument, Setup } from "@clplay/protocol";
import type { Drafts } from "../drafts/current.ts";
import type { Shelf } from "./shelf.ts";

/** A data file goes with the last setting that reads it, whether that is in the document or on the shelf. */
export function saveSettings(drafts: Drafts, changes: Partial<ClDocument>, shelf: Shelf | undefined): void {
  const { document, otherSetups } = drafts.current();
  const next = { ...document, ...changes };
  const unread = (setup: Partial<Setup>, others: Shelf = {}) => hiddenFiles(next, [setup, ...Object.values(others)]);
  const spare = unread(document, otherSetups);
  const gone = unread(next, shelf).filter((name) => !spare.includes(name));
  drafts.edit({ ...changes, files: withoutFiles(next, gone) }, { otherSetups: shelf });
}
