import { isErrorOf, messageOf, reasonOf } from "@clplay/protocol";
import type { Connection } from "../connection.ts";
import type { Drafts } from "../drafts/current.ts";
import { mayBecomeUtf8 } from "../files/encoding.ts";
import type { Messages } from "../messages.ts";
import { newestOnly } from "../newest.ts";
import { createSlice } from "../slice.ts";
import { followData } from "./data.ts";
import { following, withDiskText, withKnown, withoutDiskFile } from "./follow.ts";
import { refreshed } from "./opening.ts";
import { diskTextOf, knownText } from "./texts.ts";

interface DiskState {
  /** Files that have changed both here and on disk, with the disk's text. */
  conflicts: Record<string, string>;
  /** Why each of these data files, which the document names by path, cannot be had from the disk. */
  dataProblems: Record<string, string>;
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

/** Keeps the draft in step with the disk. */
export function createDiskSync({ connection, messages, drafts }: Needs) {
  const slice = createSlice<DiskState>({ conflicts: {}, dataProblems: {}, headerChanges: 0, isDetached: false });

  const isReachable = () => connection.isOpen() && !slice.get().isDetached;

  const setterOf = (table: "conflicts" | "dataProblems") => (name: string, text?: string) => {
    const entries = slice.get()[table];
    const { [name]: _old, ...others } = entries;
    if (text !== undefined) slice.set({ [table]: { ...entries, [name]: text } });
    else if (Object.hasOwn(entries, name)) slice.set({ [table]: others });
  };
  const setConflict = setterOf("conflicts");
  const data = followData(drafts, setterOf("dataProblems"));

  /** This also ends a conflict: the next save overwrites that text. */
  function noteOnDisk(name: string, text: string): void {
    setConflict(name);
    drafts.follow(withKnown(drafts.current(), name, text));
  }

  /** Only the agent can read the files that a document names. */
  async function reloadDocumentFile(name: string, dropsEdits: boolean): Promise<void> {
    const { id, disk } = drafts.current();
    const { opening } = await connection.call("opening", { id: disk?.id });
    const text = opening?.workspace?.documentFile?.text;
    const draft = drafts.current();
    if (!opening || text === undefined || draft.id !== id) return;
    // With the page's own version taken as saved, only the edits to the sources are carried over.
    drafts.follow(refreshed(opening, dropsEdits ? withKnown(draft, name, diskTextOf(draft, name)) : draft));
    setConflict(name, knownText(drafts.current(), name) === text ? undefined : text);
    // The document may name other files under the same names.
    rewatch();
  }

  const tellOfVersion = (whose: string, name: string) =>
    messages.notify(`${whose} version of ${name} is kept under File, Earlier versions.`);

  async function takeFromDisk(name: string, text: string): Promise<void> {
    drafts.setAside(name, diskTextOf(drafts.current(), name) ?? "", "mine");
    if (name === drafts.current().disk?.documentFile) await reloadDocumentFile(name, true);
    else {
      setConflict(name);
      drafts.follow(withDiskText(drafts.current(), name, text));
    }
    tellOfVersion("Your", name);
  }

  async function keepMine(name: string, diskText: string): Promise<void> {
    drafts.setAside(name, diskText, "theirs");
    const { id, disk } = drafts.current();
    if (name === disk?.documentFile) {
      // A document file's text is needed for its paths, so one that is not a document cannot be taken note of.
      const text = diskTextOf(drafts.current(), name) ?? "";
      const request = { workspace: disk.id, name, text, expected: diskText };
      try {
        await connection.call("save", { ...request, keepEncoding: true });
      } catch (error) {
        if (reasonOf(error) !== "encoding" || !(await mayBecomeUtf8(messages, [messageOf(error)]))) throw error;
        await connection.call("save", request);
      }
      if (drafts.current().id === id) noteOnDisk(name, text);
    } else noteOnDisk(name, diskText);
    tellOfVersion("The disk's", name);
  }

  function onFile({ name, text }: { name: string; text: string | null }): void {
    const draft = drafts.current();
    watched.add(name);
    const next = text === null ? withoutDiskFile(draft, name) : following(draft, name, text);
    setConflict(name, next ? undefined : (text ?? undefined));
    const isNewText = next !== undefined && next.document !== draft.document;
    if (isNewText && name === draft.disk?.documentFile) reloadDocumentFile(name, false).catch(messages.report);
    else if (next) drafts.follow(next);
  }

  const nextWatch = newestOnly();
  let watched = new Set<string>();

  function diskNames(): string[] {
    const { disk, document } = drafts.current();
    const own = disk && disk.documentFile === undefined ? Object.keys(document.files) : [];
    const sources = own.filter((name) => typeof document.files[name] === "string");
    return [...Object.keys(disk?.known ?? {}), ...sources];
  }

  function rewatch(): void {
    const { disk } = drafts.current();
    const { signal, ifNewest } = nextWatch();
    watched = new Set(diskNames());
    if (!disk || !connection.isOpen()) return;
    slice.set({ isDetached: false, dataProblems: {} });
    data.forget();
    const header = () => slice.set(({ headerChanges }) => ({ headerChanges: headerChanges + 1 }));
    const on = { header, file: ifNewest(onFile), data: ifNewest(data.onData) };
    connection
      .call("watch", { workspace: disk.id, files: [...watched], others: true, data: true }, { signal, on })
      .catch(ifNewest((error) => slice.set({ isDetached: isErrorOf(error, "notFound") })));
  }

  drafts.subscribe(({ draft }, before) => {
    const isOther = draft.id !== before.draft.id;
    if (isOther) slice.set({ conflicts: {}, dataProblems: {}, isDetached: false });
    for (const name of Object.keys(slice.get().conflicts)) if (diskTextOf(draft, name) === undefined) setConflict(name);
    // A file that is added in the page may be on disk already.
    const isAdded = (name: string) =>
      !watched.has(name) || (knownText(draft, name) === undefined && !Object.hasOwn(before.draft.document.files, name));
    if (isOther || diskNames().some(isAdded)) rewatch();
  });
  connection.onOpen(rewatch);

  return { ...slice, isReachable, noteOnDisk, takeFromDisk, keepMine, rewatch };
}
