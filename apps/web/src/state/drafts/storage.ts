import { messageOf } from "@clplay/protocol";
import type { Host } from "../host.ts";
import { checkDraft, type Draft } from "./draft.ts";

/** What cannot be opened is reported, and left in storage as it is. */
export type Stored = { id: string; draft: Draft } | { id: string; draft?: undefined; problem: string; raw: unknown };

function checked(id: string, raw: unknown): Stored {
  try {
    return { id, draft: checkDraft(raw) };
  } catch (error) {
    return { id, problem: messageOf(error), raw };
  }
}

export type DraftStorage = ReturnType<typeof createDraftStorage>;

export const createDraftStorage = ({ records }: Host) => ({
  async read(id: string): Promise<Stored | undefined> {
    const raw = await records.get(id);
    return raw === undefined ? undefined : checked(id, raw);
  },
  /** The newest first. */
  list: async (): Promise<Stored[]> =>
    (await records.entries())
      .map(([id, raw]) => checked(id, raw))
      .sort((a, b) => (b.draft?.savedAt ?? 0) - (a.draft?.savedAt ?? 0)),
  write: (draft: Draft) => records.put(draft.id, { ...draft, savedAt: Date.now() }),
  remove: records.delete,
});
