import { messageOf } from "@clplay/protocol";
import * as z from "zod";
import type { Host } from "../host.ts";
import type { Messages } from "../messages.ts";
import { createSlice } from "../slice.ts";
import type { Drafts } from "./current.ts";
import { type Draft, isLarge } from "./draft.ts";
import type { DraftStorage } from "./storage.ts";

const TAB_KEY = "clplay.work";
const LARGE_DELAY_MS = 700;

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

  let isUnsaved = false;
  let isWriting = false;

  async function write(): Promise<void> {
    isUnsaved = false;
    try {
      await storage.write(drafts.current());
      if (slice.get().problem) slice.set({ problem: undefined });
    } catch (error) {
      slice.set({ problem: messageOf(error) || String(error) });
    }
  }

  /** One write at a time, and at once unless the document is large. Leaving the page writes what is left. */
  async function save(): Promise<void> {
    isUnsaved = true;
    if (isWriting) return;
    isWriting = true;
    while (isUnsaved) {
      if (isLarge(drafts.document())) await new Promise((resolve) => setTimeout(resolve, LARGE_DELAY_MS));
      await write();
    }
    isWriting = false;
  }

  const wouldLoseWork = () => slice.get().problem !== undefined && !drafts.current().isUntouched;

  /** Shows a draft in this tab. If another tab has it open, this one gets a copy, so that neither overwrites the other. */
  async function open(wanted: Draft): Promise<void> {
    const { draft: old, isLoaded } = drafts.get();
    if (isLoaded && (isUnsaved || wouldLoseWork())) await write();
    if (isLoaded && wouldLoseWork()) {
      const body =
        "The browser could not store it, so it will be lost. To keep it, stay and use File, Save as document.";
      if ((await messages.ask("Leave this document?", body, ["Stay", "Leave it"])) !== "Leave it") return;
    }
    let draft = wanted;
    while (!(await host.lock(draft.id))) draft = { ...wanted, id: crypto.randomUUID(), isUntouched: true };
    // The user may have typed while the lock was awaited.
    if (isLoaded && isUnsaved) await write();
    const isSpare = isLoaded && drafts.current().isUntouched && old.consent === undefined && old.id !== draft.id;
    host.writeSetting(TAB_KEY, draft.id, "sessionStorage");
    drafts.set({ draft, isLoaded: true });
    if (isSpare) await storage.remove(old.id).catch(() => {});
  }

  /** For a page that is being left. Returns whether work would be lost. */
  function flush(): boolean {
    if (isUnsaved) write();
    return wouldLoseWork();
  }

  drafts.subscribe(({ isLoaded }) => isLoaded && save());
  return { ...slice, idOfThisTab, open, flush };
}
