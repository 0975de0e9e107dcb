import { messageOf } from "@clplay/protocol";
import { includedBy } from "@clplay/source/includes";
import { decodeSource, type TextFormat } from "@clplay/source/text";
import { bytesOf } from "./bytes.ts";
import { sortedFiles } from "./list.ts";

export interface Texts {
  texts: Record<string, string>;
  formats: Record<string, TextFormat>;
  /** Why a file could not be read, by its name. */
  problems: Map<string, string>;
}

/** Reads the named files, and then those that they include, whatever their ending. */
export async function readTexts(files: Map<string, File>, names: string[]): Promise<Texts> {
  const read: Texts = { texts: {}, formats: {}, problems: new Map() };
  const left = new Map(files);
  for (let wanted = new Set(names); wanted.size > 0; ) {
    const newest = [];
    for (const name of sortedFiles([...wanted])) {
      const file = left.get(name);
      if (!file) continue;
      left.delete(name);
      try {
        const { text, format } = decodeSource(await bytesOf(file), name);
        [read.texts[name], read.formats[name]] = [text, format];
        newest.push(text);
      } catch (error) {
        read.problems.set(name, messageOf(error));
      }
    }
    wanted = new Set([...left.keys()].filter(includedBy(newest)));
  }
  return read;
}
