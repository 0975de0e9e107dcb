import { messageOf } from "@clplay/protocol";
import * as z from "zod";
import { create } from "zustand";
import { ask } from "@/ui/dialog.tsx";
import { readSetting, writeSetting } from "@/ui/settings.ts";
import { deleteWork, writeWork } from "./storage.ts";
import { currentDocument, currentWork, isLarge, useWork } from "./store.ts";
import type { Work } from "./work.ts";

const TAB_KEY = "clplay.work";
/** After a reload, the old page's lock takes a moment to go. */
const LOCK_WAIT_MS = 400;
const LARGE_DELAY_MS = 700;

export const useAutosave = create<{ problem?: string }>(() => ({}));

export const idOfThisTab = () => readSetting(TAB_KEY, z.string(), "sessionStorage");

let unlock = () => {};
let isUnsaved = false;
let isWriting = false;

/** Holds a work's lock for as long as this tab shows it. False if another tab has it. */
function lock(id: string): Promise<boolean> {
  unlock();
  return new Promise((resolve) => {
    const hold = () =>
      new Promise<void>((release) => {
        unlock = release;
        resolve(true);
      });
    navigator.locks
      .request(`clplay.work.${id}`, { signal: AbortSignal.timeout(LOCK_WAIT_MS) }, hold)

      // A browser that blocks storage blocks locks too, and then no tab can overwrite anything.
      .catch((error) => resolve(error.name !== "TimeoutError"));
  });
}

async function write(): Promise<void> {
  isUnsaved = false;
  try {
    await writeWork(currentWork());
    if (useAutosave.getState().problem) useAutosave.setState({ problem: undefined });
  } catch (error) {
    useAutosave.setState({ problem: messageOf(error) || String(error) });
  }
}

/** One write at a time, and at once unless the document is large. Leaving the page writes what is left. */
async function save(): Promise<void> {
  isUnsaved = true;
  if (isWriting) return;
  isWriting = true;
  while (isUnsaved) {
    if (isLarge(currentDocument())) await new Promise((resolve) => setTimeout(resolve, LARGE_DELAY_MS));
    await write();
  }
  isWriting = false;
}

const wouldLoseWork = () => useAutosave.getState().problem !== undefined && !currentWork().isUntouched;

/** Shows a work in this tab. If another tab has it open, this one gets a copy, so that neither overwrites the other. */
export async function openWork(wanted: Work): Promise<void> {
  const { work: old, isLoaded } = useWork.getState();
  if (isLoaded && (isUnsaved || wouldLoseWork())) await write();
  if (isLoaded && wouldLoseWork()) {
    const body = "The browser could not store it, so it will be lost. To keep it, stay and use File, Save as document.";
    if ((await ask("Leave this document?", body, ["Stay", "Leave it"])) !== "Leave it") return;
  }
  let work = wanted;
  while (!(await lock(work.id))) work = { ...wanted, id: crypto.randomUUID(), isUntouched: true };
  // The user may have typed while the lock was awaited.
  if (isLoaded && isUnsaved) await write();
  const isSpare = isLoaded && currentWork().isUntouched && old.consent === undefined && old.id !== work.id;
  writeSetting(TAB_KEY, work.id, "sessionStorage");
  useWork.setState({ work, isLoaded: true });
  if (isSpare) await deleteWork(old.id).catch(() => {});
}

export function startAutosave(): void {
  useWork.subscribe(({ isLoaded }) => isLoaded && save());
  addEventListener("beforeunload", (event) => {
    if (isUnsaved) write();
    if (wouldLoseWork()) event.preventDefault();
  });
  addEventListener("pagehide", () => isUnsaved && write());
}
