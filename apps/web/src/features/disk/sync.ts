import { isErrorOf } from "@clplay/protocol";
import { create } from "zustand";
import { call, isConnected, onEachConnection } from "@/agent/connection.ts";
import { ask } from "@/ui/dialog.tsx";
import { notify, reporting } from "@/ui/notices.tsx";
import { currentWork, setText, updateWork, useWork } from "../work/store.ts";
import { diskTexts, unsavedFiles } from "./files.ts";
import { refreshed } from "./opening.ts";

interface DiskState {
  /** Files that have changed both here and on disk, with the disk's text. */
  conflicts: Record<string, string>;
  /** Counts changes to headers that the document does not hold. */
  headerChanges: number;
  /** The agent was started without these files. */
  isDetached: boolean;
}

export const useDisk = create<DiskState>(() => ({ conflicts: {}, headerChanges: 0, isDetached: false }));

export const reachesDisk = () => isConnected() && !useDisk.getState().isDetached;

/** Records what the disk holds, which also ends a conflict: the next save overwrites that text. */
function noteOnDisk(name: string, text: string | null): void {
  const { disk } = currentWork();
  const { [name]: _conflict, ...conflicts } = useDisk.getState().conflicts;
  const { [name]: _text, ...others } = disk?.known ?? {};
  useDisk.setState({ conflicts });
  if (disk) updateWork({ disk: { ...disk, known: text === null ? others : { ...others, [name]: text } } });
}

async function reloadDocumentFile(name: string): Promise<void> {
  const { id, disk } = currentWork();
  const { opening } = await call("opening", { id: disk?.id });
  if (!opening?.workspace?.documentFile || currentWork().id !== id) return;
  // With the page's own version taken as saved, only the edits to the sources are carried over.
  noteOnDisk(name, diskTexts(currentWork()).get(name) ?? null);
  updateWork(refreshed(opening, currentWork()));
}

/** The editor can undo this. */
export const takeFromDisk = reporting(async (name: string, text: string) => {
  if (name === currentWork().disk?.documentFile) return reloadDocumentFile(name);
  setText(name, text);
  noteOnDisk(name, text);
});

/** A document file's text is needed for its paths, so one that is not a document cannot be taken note of. */
export const keepMine = reporting(async (name: string, diskText: string) => {
  const { disk } = currentWork();
  const text = diskTexts(currentWork()).get(name) ?? "";
  if (name !== disk?.documentFile) return noteOnDisk(name, diskText);
  await call("save", { workspace: disk.id, name, text, expected: diskText });
  noteOnDisk(name, text);
});

function onFile({ name, text }: { name: string; text: string | null }): void {
  const work = currentWork();
  const [known = null, mine] = [work.disk?.known[name], diskTexts(work).get(name)];

  // Some editors delete a file for a moment while they save it; `save` finds out if it stays away.
  if (text === null || mine === undefined) return;
  if (text === mine || text === known) {
    if (text !== known || name in useDisk.getState().conflicts) noteOnDisk(name, text);
  } else if (mine === known) takeFromDisk(name, text);
  else useDisk.setState(({ conflicts }) => ({ conflicts: { ...conflicts, [name]: text } }));
}

let watching: { key: string; stop: AbortController } | undefined;

function watch(): void {
  const { id, disk, document } = currentWork();
  const files = disk ? Object.keys(disk.documentFile === undefined ? document.files : disk.known) : [];
  const key = [id, ...files.toSorted()].join("\n");
  if (watching?.key === key) return;
  watching?.stop.abort();
  watching = { key, stop: new AbortController() };
  useDisk.setState({ conflicts: {}, isDetached: false });
  if (!disk || !isConnected()) return;
  const { signal } = watching.stop;
  const header = () => useDisk.setState(({ headerChanges }) => ({ headerChanges: headerChanges + 1 }));
  call(
    "watch",
    { workspace: disk.id, files },
    { signal, on: { header, file: (event) => signal.aborted || onFile(event) } },
  ).catch((error) => isErrorOf(error, "notFound") && !signal.aborted && useDisk.setState({ isDetached: true }));
}

export function startDiskSync(): void {
  useWork.subscribe(watch);
  onEachConnection(rewatch);
}

export function rewatch(): void {
  watching?.stop.abort();
  watching = undefined;
  watch();
}

/** Reads a file that a save has found changed; the watch may not have told of it yet. */
function readFromDisk(workspace: string, name: string): Promise<string | null> {
  const stop = new AbortController();
  return new Promise<string | null>((resolve, reject) => {
    call(
      "watch",
      { workspace, files: [name] },
      { signal: stop.signal, on: { file: ({ text }) => resolve(text) } },
    ).catch(reject);
  }).finally(() => stop.abort());
}

async function saveFile(workspace: string, name: string, text: string, expected: string | null): Promise<boolean> {
  try {
    await call("save", { workspace, name, text, expected });
    if (currentWork().disk?.id === workspace) noteOnDisk(name, text);
    return true;
  } catch (error) {
    if (!isErrorOf(error, "conflict")) throw error;
  }
  const onDisk = await readFromDisk(workspace, name);
  const body = `Another program has ${onDisk === null ? "deleted" : "changed"} ${name} since this page read it.`;
  const choice = await ask(`${name} has changed on disk`, body, [
    "Do not save",
    ...(onDisk === null ? [] : ["Use the disk's version" as const]),
    "Overwrite",
  ]);
  if (choice === "Use the disk's version" && onDisk !== null) await takeFromDisk(name, onDisk);
  return choice === "Overwrite" && saveFile(workspace, name, text, onDisk);
}

export async function saveToDisk(): Promise<void> {
  const work = currentWork();
  const unsaved = unsavedFiles(work);
  const saved = [];
  for (const [name, text] of unsaved)
    if (work.disk && (await saveFile(work.disk.id, name, text, work.disk.known[name] ?? null))) saved.push(name);
  if (saved.length > 0 || unsaved.length === 0)
    notify(saved.length > 0 ? `Saved ${saved.join(", ")}.` : "There is nothing new to save.");
}
