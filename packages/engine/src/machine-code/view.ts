import type { Listing } from "@clplay/source/machine-code";

/** A program in one language. The tools that only this view needs run when it is read. */
export interface View {
  language: string;
  read(): Promise<{ listing: Listing; through?: string; notes?: string[] }>;
}

/** What a compiler has made. Of its views, the last is the nearest to the machine. */
export interface Compilation {
  compiler: string;
  notes: string[];
  log: string;
  views: View[];
}

export const viewOf = (language: string, read: () => Listing | Promise<Listing>): View => ({
  language,
  read: async () => ({ listing: await read() }),
});
