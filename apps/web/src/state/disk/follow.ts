import { nameUsedAsFolder, textFilesOf } from "@clplay/protocol";
import { isCSharpFile, isKernelFile, likelyMain } from "@clplay/source/text";
import type { Draft } from "../drafts/draft.ts";
import { preludeAfter } from "../drafts/prelude.ts";
import { keeping } from "../drafts/versions.ts";
import { shelfAfterRename, withMain } from "../setup/by-class.ts";
import { diskTextOf, knownText } from "./texts.ts";

/** Records what the disk holds, so that the next save expects that. With no text, the file is forgotten. */
export function withKnown(draft: Draft, name: string, text?: string): Draft {
  const { disk } = draft;
  if (!disk || (knownText(draft, name) === text && !disk.missing?.includes(name))) return draft;
  const { [name]: _old, ...others } = disk.known;
  const known = text === undefined ? others : { ...disk.known, [name]: text };
  return { ...draft, disk: { ...disk, known, missing: disk.missing?.filter((other) => other !== name) } };
}

export function withDiskText(draft: Draft, name: string, text: string): Draft {
  const document = { ...draft.document, files: { ...draft.document.files, [name]: text } };
  return withKnown({ ...draft, document, link: undefined }, name, text);
}

/** A file goes with the disk's, unless it has edits, a document names it, or nothing else could be built. */
export function withoutDiskFile(draft: Draft, name: string): Draft {
  const { disk, document, activeFile } = draft;
  const [known, mine] = [knownText(draft, name), diskTextOf(draft, name)];
  if (!disk || known === undefined) return draft;
  if (mine === undefined) return withKnown(draft, name);
  const { [name]: _gone, ...files } = document.files;
  const renamed = Object.keys(files).findLast((other) => knownText(draft, other) === known);
  const likely = document.main === name ? likelyMain(textFilesOf({ files })) : undefined;
  const next = likely && (isKernelFile(likely) || isCSharpFile(likely)) ? likely : undefined;
  const main = document.main === name ? (renamed ?? next) : document.main;
  if (mine !== known || disk.documentFile !== undefined || main === undefined)
    return disk.missing?.includes(name)
      ? draft
      : { ...draft, disk: { ...disk, missing: [...(disk.missing ?? []), name] } };
  const { changes, otherSetups } =
    renamed === undefined
      ? withMain(draft, main === document.main ? document : { main })
      : { changes: { main }, otherSetups: shelfAfterRename(draft.otherSetups, name, renamed) };
  const without = {
    ...withKnown(draft, name),
    otherSetups,
    document: { ...document, ...changes, files, ...preludeAfter(document, name, renamed) },
    activeFile: activeFile === name ? (renamed ?? main) : activeFile,
    link: undefined,
  };
  return keeping([[name, mine]], without, "gone");
}

/** The draft once a source on disk is seen to hold `text`. Nothing, where both sides have changed. */
export function following(draft: Draft, name: string, text: string): Draft | undefined {
  const [known, mine] = [knownText(draft, name), diskTextOf(draft, name)];
  if (text === known || text === mine) return withKnown(draft, name, text);
  if (mine !== undefined) return mine === known ? withDiskText(draft, name, text) : undefined;
  const names = Object.keys(draft.document.files);
  const fits = draft.disk?.documentFile === undefined && !names.includes(name) && !nameUsedAsFolder([...names, name]);
  return fits ? withDiskText(draft, name, text) : draft;
}
