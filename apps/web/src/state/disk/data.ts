import { dataFilesOf } from "@clplay/experiment/plan";
import { type ClDocument, checkDocument, type EventsOf, messageOf } from "@clplay/protocol";
import type { Drafts } from "../drafts/current.ts";
import { namesByPath } from "./texts.ts";

/** Keeps the data files that a document on disk names by path as the disk has them. They have no edits to lose. */
export function followData(drafts: Drafts, setProblem: (name: string, problem?: string) => void) {
  const onDisk = new Map<string, string>();

  function take(name: string, base64: string): void {
    const draft = drafts.current();
    const file = draft.document.files[name];
    if (typeof file !== "object" || file.base64 === base64) return;
    const { onDisk: _size, ...rest } = file;
    const document = { ...draft.document, files: { ...draft.document.files, [name]: { ...rest, base64 } } };
    try {
      checkDocument(document, `The document with the new ${name}`);
    } catch (error) {
      onDisk.delete(name);
      setProblem(name, messageOf(error));
      return;
    }
    drafts.follow({ ...draft, document, link: undefined });
  }

  function onData({ name, base64, problem }: EventsOf<"watch">["data"]): void {
    if (!namesByPath(drafts.current()).includes(name)) return;
    setProblem(name, problem);
    onDisk.delete(name);
    if (base64 === undefined) return;
    onDisk.set(name, base64);
    take(name, base64);
  }

  // Undoing a setting brings back its data as it was then.
  drafts.subscribe(({ draft }, { draft: before }) => {
    if (draft.id !== before.id) onDisk.clear();
    for (const [name, base64] of onDisk)
      if (draft.document.files[name] !== before.document.files[name] && namesByPath(draft).includes(name))
        take(name, base64);
  });

  return { onData, forget: () => onDisk.clear() };
}

/** Only a file that a buffer reads can make a result wrong. */
export const problemsOfReadData = ({ buffers = {}, launches }: ClDocument, problems: Record<string, string>) =>
  [...new Set(dataFilesOf(buffers, launches))].flatMap(
    (name) => (Object.hasOwn(problems, name) && problems[name]) || [],
  );
