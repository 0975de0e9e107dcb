import { SourceText } from "./source-text.ts";

export interface Sources {
  /** The user's name for the main file. */
  main: string;
  /** The same for the files that go before it. */
  prelude?: string[];
  /** The main file and every known header, by the user's names. The driver got them as UTF-8. */
  files: Record<string, string>;
  /** Each include folder as the driver saw it, with the user's name for it. */
  folders: Record<string, string>;
  /** The driver's source was a wrapper that includes the main file, so places in that source are not the user's. */
  wrapped?: boolean;
}

/** By the user's names, the main file first. */
export type Texts = ReadonlyMap<string, SourceText>;

export function textsOf({ main, files }: Sources): Texts {
  const entries = Object.entries(files).sort(([a], [b]) => Number(b === main) - Number(a === main));
  return new Map(entries.map(([name, text]) => [name, new SourceText(text)]));
}
