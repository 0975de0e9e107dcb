import { badInput, messageOf } from "@clplay/protocol";
import * as z from "zod";
import { isOnDisk } from "../disk/texts.ts";
import type { Host } from "../host.ts";
import { checkDraft, type Draft, timeOf } from "./draft.ts";

/** Kept apart from the records, so that a damaged one can be marked, and so can any while the storage is full. */
const DELETED_KEY = "clplay.deleted";

/** What cannot be opened is reported, and left in storage as it is. */
export type Stored = { id: string; isDeleted: boolean } & (
  | { draft: Draft }
  | { draft?: undefined; problem: string; raw: unknown }
);

/** Whether all that is the user's own in a copy is also in its original. */
function addsNothing(copy: Draft, original: Draft): boolean {
  const settings = ({ document, otherSetups }: Draft) => JSON.stringify([{ ...document, files: {} }, otherSetups]);
  return (
    settings(copy) === settings(original) &&
    Object.entries(copy.document.files).every(
      ([name, file]) => isOnDisk(copy, name) || JSON.stringify(file) === JSON.stringify(original.document.files[name]),
    ) &&
    (copy.versions ?? []).every(({ text }) => original.versions?.some((version) => version.text === text))
  );
}

export type DraftStorage = ReturnType<typeof createDraftStorage>;

/** The rows of Recent work. One is written or removed only under its lock. */
export function createDraftStorage(host: Host) {
  const { records } = host;
  const deletedIds = () => host.readSetting(DELETED_KEY, z.array(z.string())) ?? [];

  function mark(id: string, isDeleted: boolean): void {
    const others = deletedIds().filter((other) => other !== id);
    host.writeSetting(DELETED_KEY, isDeleted ? [...others, id] : others);
  }

  function checked(id: string, raw: unknown): Stored {
    const isDeleted = deletedIds().includes(id);
    try {
      return { id, isDeleted, draft: checkDraft(raw) };
    } catch (error) {
      return { id, isDeleted, problem: messageOf(error), raw };
    }
  }

  async function read(id: string): Promise<Stored | undefined> {
    const raw = await records.get(id);
    return raw === undefined ? undefined : checked(id, raw);
  }

  /** By the time of the last edit, the newest first, and an original before its copies. */
  async function list(): Promise<Stored[]> {
    const rank = ({ draft }: Stored) => (draft ? timeOf(draft) - (draft.copyOf ? 0.5 : 0) : 0);
    return (await records.entries()).map(([id, raw]) => checked(id, raw)).sort((a, b) => rank(b) - rank(a));
  }

  async function underLock(id: string, action: () => unknown): Promise<void> {
    const unlock = await host.lock(id);
    if (!unlock) throw badInput("That work is open in another tab. Close the tab first.");
    try {
      await action();
    } finally {
      unlock();
    }
  }

  /** The only rows that the page removes unasked. The caller holds the lock. */
  async function removeIfSpare(id: string): Promise<void> {
    const { draft, isDeleted } = (await read(id)) ?? {};
    if (!draft || isDeleted) return;
    const original = draft.copyOf === undefined ? undefined : await read(draft.copyOf);
    if (draft.isExample || (original?.draft && !original.isDeleted && addsNothing(draft, original.draft)))
      await records.delete(id);
  }

  /** For the user's eyes: without the spare copies that closed tabs have left. */
  async function rows(): Promise<(Stored & { isOpen: boolean })[]> {
    const open = await host.lockedIds();
    for (const { id, draft } of await list())
      if (draft?.copyOf && !open.includes(id)) await underLock(id, () => removeIfSpare(id)).catch(() => {});
    return (await list()).map((stored) => ({ ...stored, isOpen: open.includes(stored.id) }));
  }

  return {
    read,
    list,
    rows,
    removeIfSpare,
    write: (draft: Draft) => records.put(draft.id, draft),
    remove: (id: string) => underLock(id, () => mark(id, true)),
    restore: (id: string) => mark(id, false),
    removeForGood: (id: string) =>
      underLock(id, async () => {
        // Another tab may have restored it since the list was read.
        if (deletedIds().includes(id)) await records.delete(id);
        mark(id, false);
      }),
  };
}
