import { type ClDocument, type Opening, textFilesOf } from "@clplay/protocol";
import { type Draft, newDraft } from "../drafts/draft.ts";
import { withShelfOf } from "../setup/shelf.ts";
import { following, withKnown, withoutDiskFile } from "./follow.ts";
import { diskTextOf, knownText } from "./texts.ts";

/** Sources on disk have no options or launches of their own, so the earlier draft's stay. */
function withSources(earlier: Draft, { document, disk }: Draft): Draft {
  const data = Object.entries(document.files).filter(([name]) => knownText({ disk }, name) === undefined);
  const files = { ...earlier.document.files, ...Object.fromEntries(data) };
  let draft = { ...earlier, document: { ...earlier.document, files } };
  // A file that was closed in the page comes back.
  for (const name of Object.keys(earlier.disk?.known ?? {}))
    if (!Object.hasOwn(files, name)) draft = withKnown(draft, name);
  for (const [name, text] of Object.entries(disk?.known ?? {})) draft = following(draft, name, text) ?? draft;
  for (const name of Object.keys(draft.disk?.known ?? {}))
    if (knownText({ disk }, name) === undefined) draft = withoutDiskFile(draft, name);
  return draft;
}

/** An edited file keeps what its edits started from, so that a change on disk since then shows as a conflict. */
function withDocumentFile(earlier: Draft, fresh: Draft, documentFile: string): Draft {
  const isEdited = (name: string) => diskTextOf(earlier, name) !== knownText(earlier, name);
  const base = isEdited(documentFile) ? earlier.document : fresh.document;
  const files = { ...base.files };
  const known = { ...fresh.disk?.known };
  for (const [name, started] of Object.entries(earlier.disk?.known ?? {})) {
    const [mine, onDisk] = [diskTextOf(earlier, name), knownText(fresh, name)];
    if (mine === undefined) continue;
    if (mine !== started) {
      known[name] = started;
      if (name !== documentFile) files[name] = mine;
    } else if (Object.hasOwn(files, name) && base === earlier.document) {
      known[name] = onDisk ?? started;
      files[name] = known[name];
    }
  }
  return {
    ...earlier,
    disk: fresh.disk && { ...fresh.disk, known },
    document: { ...base, files },
    otherSetups: base === earlier.document ? earlier.otherSetups : withShelfOf(earlier.otherSetups, fresh.otherSetups),
    activeFile: Object.hasOwn(files, earlier.activeFile) ? earlier.activeFile : base.main,
  };
}

export function draftOfOpening({ id: openingId, workspace, document, fromLink }: Opening): Draft {
  if (!workspace) return newDraft(document, { openingId, consent: fromLink ? "none" : undefined });
  const { id, path, files, documentFile } = workspace;
  const texts = textFilesOf(document);
  const known = Object.fromEntries([
    ...files.map((name) => [name, texts[name] ?? ""]),
    ...(documentFile ? [[documentFile.name, documentFile.text]] : []),
  ]);
  return newDraft(document, { origin: path, disk: { id, known, documentFile: documentFile?.name } });
}

/** The files as the disk has them now, with the earlier draft's unsaved edits on top. */
export function refreshed(opening: Opening, earlier: Draft): Draft {
  const fresh = draftOfOpening(opening);
  if (!fresh.disk) return earlier;
  const { documentFile } = fresh.disk;
  const draft =
    documentFile === undefined ? withSources(earlier, fresh) : withDocumentFile(earlier, fresh, documentFile);
  return { ...draft, origin: fresh.origin, link: undefined };
}

export const isWorkOn = (opening: Opening, { openingId, disk }: Draft) =>
  opening.workspace ? disk?.id === opening.workspace.id : openingId === opening.id;

export function withOverrides({ overrides, document: opened }: Opening, draft: Draft): Draft {
  const { options, defines, prelude } = overrides ?? {};
  const before = Object.entries(opened.files).filter(
    ([name]) => prelude?.includes(name) && !Object.hasOwn(draft.document.files, name),
  );
  const document: ClDocument = {
    ...draft.document,
    ...(options !== undefined && { options }),
    ...(prelude && { prelude, files: { ...draft.document.files, ...Object.fromEntries(before) } }),
    ...(defines && { defines: { ...draft.document.defines, ...defines } }),
  };
  return { ...draft, document };
}
