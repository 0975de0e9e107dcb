import type { ClDocument, Setup, TestCase } from "@clplay/protocol";
import { dataFilesOf } from "./buffers.ts";

const buffersOfCase = (buffers: TestCase["buffers"] = {}) =>
  Object.fromEntries(
    Object.entries(buffers).map(([name, { init, expect }]) => [name, { init, expect: expect ?? undefined }]),
  );

/** The data files, which no tab shows, that none of these setups and no case reads. */
export function hiddenFiles({ files, main, cases = [] }: ClDocument, setups: Partial<Setup>[]): string[] {
  const all = [...setups, ...cases.map(({ buffers, launches }) => ({ buffers: buffersOfCase(buffers), launches }))];
  const used = new Set([main, ...all.flatMap(({ buffers = {}, launches }) => dataFilesOf(buffers, launches))]);
  return Object.keys(files).filter((name) => typeof files[name] !== "string" && !used.has(name));
}

export const withoutFiles = ({ files }: ClDocument, names: string[]): ClDocument["files"] =>
  names.length === 0 ? files : Object.fromEntries(Object.entries(files).filter(([name]) => !names.includes(name)));

export const withoutUnreadData = (document: ClDocument): ClDocument => ({
  ...document,
  files: withoutFiles(document, hiddenFiles(document, [document])),
});
