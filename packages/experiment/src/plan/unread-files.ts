import type { ClDocument, Setup } from "@clplay/protocol";
import { dataFilesOf } from "./buffers.ts";

/** The data files, which no tab shows, that none of these setups reads. */
export function hiddenFiles({ files, main }: ClDocument, setups: Partial<Setup>[]): string[] {
  const used = new Set([main, ...setups.flatMap(({ buffers = {}, launches }) => dataFilesOf(buffers, launches))]);
  return Object.keys(files).filter((name) => typeof files[name] !== "string" && !used.has(name));
}

export const withoutFiles = ({ files }: ClDocument, names: string[]): ClDocument["files"] =>
  names.length === 0 ? files : Object.fromEntries(Object.entries(files).filter(([name]) => !names.includes(name)));

export const withoutUnreadData = (document: ClDocument): ClDocument => ({
  ...document,
  files: withoutFiles(document, hiddenFiles(document, [document])),
});
