import { isErrorOf } from "@clplay/protocol";
import type { Connection } from "../connection.ts";
import type { Drafts } from "../drafts/current.ts";
import type { Messages } from "../messages.ts";
import { newestOnly } from "../newest.ts";
import { createSlice } from "../slice.ts";
import { refreshed } from "./opening.ts";
import { diskTexts, unsavedFiles } from "./texts.ts";

interface DiskState {
  /** Files that have changed both here and on disk, with the disk's text. */
  conflicts: Record<string, string>;
  /** Counts changes to headers that the document does not hold. */
  headerChanges: number;
  /** The agent was started without these files. */
  isDetached: boolean;
}

interface Needs {
  connection: Connection;
  messages: Messages;
  drafts: Drafts;
}

export type DiskSync = ReturnType<typeof createDiskSync>;

export function createDiskSync({ connection, messages, drafts }: Needs) {
  const slice = createSlice<DiskState>({ conflicts: {}, headerChanges: 0, isDetached: false });

  const isReachable = () => connection.isOpen() && !slice.get().isDetached;

  /** Records what the disk holds, which also ends a conflict: the next save overwrites that text. */
  function noteOnDisk(name: string, text: string | null): void {
    const { disk } = drafts.current();
    const { [name]: _conflict, ...conflicts } = slice.get().conflicts;
    const { [name]: _text, ...others } = disk?.known ?? {};
    slice.set({ conflicts });
    if (disk) drafts.update({ disk: { ...disk, known: text === null ? others : { ...others, [name]: text } } });
  }

  async function reloadDocumentFile(name: string): Promise<void> {
    const { id, disk } = drafts.current();
    const { opening } = await connection.call("opening", { id: disk?.id });
    if (!opening?.workspace?.documentFile || drafts.current().id !== id) return;
    // With the page's own version taken as saved, only the edits to the sources are carried over.
    noteOnDisk(name, diskTexts(drafts.current()).get(name) ?? null);
    drafts.update(refreshed(opening, drafts.current()));
  }

  /** The editor can undo this. */
  const takeFromDisk = messages.reporting(async (name: string, text: string) => {
    if (name === drafts.current().disk?.documentFile) return reloadDocumentFile(name);
    drafts.setText(name, text);
    noteOnDisk(name, text);
  });

  /** A document file's text is needed for its paths, so one that is not a document cannot be taken note of. */
  const keepMine = messages.reporting(async (name: string, diskText: string) => {
    const { disk } = drafts.current();
    const text = diskTexts(drafts.current()).get(name) ?? "";
    if (name !== disk?.documentFile) return noteOnDisk(name, diskText);
    await connection.call("save", { workspace: disk.id, name, text, expected: diskText });
    noteOnDisk(name, text);
  });

  function onFile({ name, text }: { name: string; text: string | null }): void {
    const draft = drafts.current();
    const [known = null, mine] = [draft.disk?.known[name], diskTexts(draft).get(name)];

    // Some editors delete a file for a moment while they save it; `save` finds out if it stays away.
    if (text === null || mine === undefined) return;
    if (text === mine || text === known) {
      if (text !== known || name in slice.get().conflicts) noteOnDisk(name, text);
    } else if (mine === known) takeFromDisk(name, text);
    else slice.set(({ conflicts }) => ({ conflicts: { ...conflicts, [name]: text } }));
  }

  const nextWatch = newestOnly();
  let watched: string | undefined;

  function watch(): void {
    const { id, disk, document } = drafts.current();
    const files = disk ? Object.keys(disk.documentFile === undefined ? document.files : disk.known) : [];
    const key = [id, ...files.toSorted()].join("\n");
    if (watched === key) return;
    watched = key;
    const { signal, ifNewest } = nextWatch();
    slice.set({ conflicts: {}, isDetached: false });
    if (!disk || !connection.isOpen()) return;
    const header = () => slice.set(({ headerChanges }) => ({ headerChanges: headerChanges + 1 }));
    connection
      .call("watch", { workspace: disk.id, files }, { signal, on: { header, file: ifNewest(onFile) } })
      .catch(ifNewest((error) => slice.set({ isDetached: isErrorOf(error, "notFound") })));
  }

  function rewatch(): void {
    watched = undefined;
    watch();
  }

  /** Reads a file that a save has found changed; the watch may not have told of it yet. */
  function readFromDisk(workspace: string, name: string): Promise<string | null> {
    const stop = new AbortController();
    return new Promise<string | null>((resolve, reject) => {
      connection
        .call("watch", { workspace, files: [name] }, { signal: stop.signal, on: { file: ({ text }) => resolve(text) } })
        .catch(reject);
    }).finally(() => stop.abort());
  }

  async function saveFile(workspace: string, name: string, text: string, expected: string | null): Promise<boolean> {
    try {
      await connection.call("save", { workspace, name, text, expected });
      if (drafts.current().disk?.id === workspace) noteOnDisk(name, text);
      return true;
    } catch (error) {
      if (!isErrorOf(error, "conflict")) throw error;
    }
    const onDisk = await readFromDisk(workspace, name);
    const body = `Another program has ${onDisk === null ? "deleted" : "changed"} ${name} since this page read it.`;
    const choice = await messages.ask(`${name} has changed on disk`, body, [
      "Do not save",
      ...(onDisk === null ? [] : ["Use the disk's version" as const]),
      "Overwrite",
    ]);
    if (choice === "Use the disk's version" && onDisk !== null) await takeFromDisk(name, onDisk);
    return choice === "Overwrite" && saveFile(workspace, name, text, onDisk);
  }

  async function save(): Promise<void> {
    const draft = drafts.current();
    const unsaved = unsavedFiles(draft);
    const saved = [];
    for (const [name, text] of unsaved)
      if (draft.disk && (await saveFile(draft.disk.id, name, text, draft.disk.known[name] ?? null))) saved.push(name);
    if (saved.length > 0 || unsaved.length === 0)
      messages.notify(saved.length > 0 ? `Saved ${saved.join(", ")}.` : "There is nothing new to save.");
  }

  drafts.subscribe(watch);
  connection.onOpen(rewatch);

  return { ...slice, isReachable, takeFromDisk, keepMine, rewatch, save };
}
