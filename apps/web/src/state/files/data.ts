import { dataFilesOf } from "@clplay/experiment/plan";
import type { ClDocument, Setup } from "@clplay/protocol";

/** The files that no tab shows and that none of these setups' buffers reads. */
export function hiddenFiles({ files, main }: ClDocument, setups: Partial<Setup>[]): string[] {
  const used = new Set([main, ...setups.flatMap(({ buffers = {} }) => dataFilesOf(buffers))]);
  return Object.keys(files).filter((name) => typeof files[name] !== "string" && !used.has(name));
}

export const withoutFiles = ({ files }: ClDocument, names: string[]): ClDocument["files"] =>
  names.length === 0 ? files : Object.fromEntries(Object.entries(files).filter(([name]) => !names.includes(name)));
