import { messageOf } from "@clplay/protocol";
import * as z from "zod";
import { unsavedFiles } from "../disk/texts.ts";
import type { Host } from "../host.ts";
import type { Messages } from "../messages.ts";
import { oneAtATime } from "../one-at-a-time.ts";
import { createSlice } from "../slice.ts";
import type { Drafts } from "./current.ts";
import { type Draft, isLarge, isUntouched } from "./draft.ts";
import type { DraftStorage } from "./storage.ts";
import { keeping } from "./versions.ts";

const TAB_KEY = "clplay.work";
const LARGE_DELAY_MS = 700;

type Change = (draft: Draft) => Draft;

interface Needs {
  host: Host;
  messages: Messages;
  drafts: Drafts;
  storage: DraftStorage;
}

export type Autosave = ReturnType<typeof createAutosave>;

export function createAutosave({ host, messages, drafts, storage }: Needs) {
  const slice = createSlice<{ problem?: string }>({});

  const idOfThisTab = () => host.readSetting(TAB_KEY, z.string(), "sessionStorage");

  /** The draft as the last write that began has it, and as the last that succeeded. */
  let sent: Draft | undefined;
  let stored: Draft | undefined;
  let isWriting = false;
  let unlock = () => {};

  async function write(): Promise<void> {
    const draft = drafts.current();
    sent = draft;
    try {
      await storage.write(draft);
      stored = draft;
      if (slice.get().problem) slice.set({ problem: undefined });
    } catch (error) {
      slice.set({ problem: messageOf(error) || String(error) });
    }
  }

  /** One write at a time, and at once unless the document is large. Leaving the page writes what is left. */
  async function save(): Promise<void> {
    if (isWriting) return;
    isWriting = true;
    while (sent !== drafts.current()) {
      if (isLarge(drafts.document())) await new Promise((resolve) => setTimeout(resolve, LARGE_DELAY_MS));
      await write();
    }
    isWriting = false;
  }

  const wouldLoseWork = () => slice.get().problem !== undefined && !isUntouched(drafts.current());

  async function mayLeaveUnstored(): Promise<boolean> {
    if (!wouldLoseWork()) return true;
    const body = "The browser could not store it, so it will be lost. To keep it, stay and use File, Save as document.";
    return (await messages.ask("Leave this document?", body, ["Stay", "Leave it"])) === "Leave it";
  }

  /**
   * A tab writes only the row whose lock it holds, and reads that row after it has the lock. Where another tab holds
   * the lock, this one gets a copy, which is a row like any other.
   */
  const enter = oneAtATime(async (id: string, load: () => Promise<Draft | undefined>, change?: Change) => {
    const { draft: old, isLoaded } = drafts.get();
    if (isLoaded && old.id === id) {
      if (change) drafts.follow(change(old));
      return true;
    }
    let release = await host.lock(id);
    try {
      let draft = await load();
      if (!draft) return false;
      if (!release) {
        draft = { ...draft, id: crypto.randomUUID(), copyOf: id };
        release = await host.lock(draft.id);
      }
      const next = change ? keeping(unsavedFiles(draft), change(draft), "mine") : draft;
      // The user can type during any wait, so none lies between this loop and the switch.
      while (isLoaded && stored !== drafts.current()) {
        await write();
        if (slice.get().problem === undefined) continue;
        if (await mayLeaveUnstored()) break;
        return false;
      }
      [unlock, release] = [release ?? (() => {}), unlock];
      storage.restore(next.id);
      host.writeSetting(TAB_KEY, next.id, "sessionStorage");
      drafts.set({ draft: next, isLoaded: true });
      if (isLoaded) await storage.removeIfSpare(old.id).catch(() => {});
      return true;
    } finally {
      release?.();
    }
  });

  /** Shows a new draft in this tab. */
  const open = (draft: Draft) => enter(draft.id, async () => draft);

  /** Shows a stored one. False if it is not there, or if the user stays. */
  const resume = (id: string, change?: Change) => enter(id, async () => (await storage.read(id))?.draft, change);

  /** For a page that is being left. Returns whether work would be lost. */
  function flush(): boolean {
    if (drafts.get().isLoaded && sent !== drafts.current()) write();
    return wouldLoseWork();
  }

  drafts.subscribe(({ isLoaded }) => isLoaded && save());
  return { ...slice, idOfThisTab, open, resume, flush };
}
