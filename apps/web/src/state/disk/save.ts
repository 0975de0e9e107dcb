import { isErrorOf, messageOf, reasonOf } from "@clplay/protocol";
import type { Connection } from "../connection.ts";
import type { Drafts } from "../drafts/current.ts";
import { mayBecomeUtf8 } from "../files/encoding.ts";
import type { Messages } from "../messages.ts";
import { oneAtATime } from "../one-at-a-time.ts";
import type { DiskSync } from "./sync.ts";
import { knownText, unsavedFiles } from "./texts.ts";

interface Needs {
  connection: Connection;
  messages: Messages;
  drafts: Drafts;
  disk: DiskSync;
}

/** Saves every file that it can, and lists the rest. */
export function createDiskSave({ connection, messages, drafts, disk }: Needs) {
  let dismissFailures = () => {};
  let isOnlyConflicts = false;
  drafts.onSwitch(() => dismissFailures());
  disk.subscribe(({ conflicts }, before) => {
    if (isOnlyConflicts && conflicts !== before.conflicts && Object.keys(conflicts).length === 0) dismissFailures();
  });

  return oneAtATime(async () => {
    const draft = drafts.current();
    const workspace = draft.disk?.id ?? "";
    const saved: string[] = [];
    const failures = new Map<string, unknown>();

    async function save(files: [name: string, text: string][], keepEncoding: boolean) {
      for (const [name, text] of files) {
        const expected = draft.disk?.missing?.includes(name) ? null : (knownText(draft, name) ?? null);
        try {
          await connection.call("save", { workspace, name, text, expected, keepEncoding });
          if (drafts.current().id === draft.id) disk.noteOnDisk(name, text);
          saved.push(name);
          failures.delete(name);
        } catch (error) {
          failures.set(name, error);
        }
      }
    }

    dismissFailures();
    const unsaved = unsavedFiles(draft);
    await save(unsaved, true);
    const wider = unsaved.filter(([name]) => reasonOf(failures.get(name)) === "encoding");
    const reasons = wider.map(([name]) => messageOf(failures.get(name)));
    if (wider.length > 0 && (await mayBecomeUtf8(messages, reasons))) await save(wider, false);

    const done = saved.length > 0 ? `Saved ${saved.join(", ")}.` : "";
    if (failures.size === 0) return void messages.notify(done || "There is nothing new to save.");
    const conflicts = [...failures.values()].filter((error) => isErrorOf(error, "conflict"));
    isOnlyConflicts = conflicts.length === failures.size;
    // The watch may not have told of the other side yet.
    if (conflicts.length > 0) disk.rewatch();
    const items = [...failures].map(([name, error]) =>
      messageOf(error).includes(name) ? messageOf(error) : `${name}: ${messageOf(error)}`,
    );
    dismissFailures = messages.notify(`${done} Not saved:`.trim(), { tone: "error", items });
  });
}
