import { type Opening, textFilesOf } from "@clplay/protocol";
import { type Draft, newDraft } from "../drafts/draft.ts";
import { unsavedFiles } from "./texts.ts";

/** The files as the disk has them now, with the earlier draft's unsaved edits on top. */
export function refreshed(opening: Opening, earlier?: Draft): Draft {
  const { workspace, document } = opening;
  if (!workspace)
    return earlier ?? newDraft(document, { openingId: opening.id, consent: opening.fromLink ? "none" : undefined });
  const { id, files, documentFile } = workspace;
  const texts = textFilesOf(document);
  const known = Object.fromEntries([
    ...files.map((name) => [name, texts[name] ?? ""]),
    ...(documentFile ? [[documentFile.name, documentFile.text]] : []),
  ]);
  const disk = { id, known, documentFile: documentFile?.name };
  if (!earlier) return newDraft(document, { disk });
  const unsaved = new Map(unsavedFiles(earlier));
  // A source on disk has no options or launches of its own, so the earlier ones stay.
  const base = !documentFile || unsaved.has(documentFile.name) ? earlier.document : document;
  const merged = documentFile
    ? { ...base.files }
    : {
        ...Object.fromEntries(Object.entries(base.files).filter(([, file]) => typeof file !== "string")),
        ...document.files,
      };
  for (const name of files) if (Object.hasOwn(merged, name)) merged[name] = texts[name] ?? "";
  for (const [name, text] of unsaved) {
    if (name !== documentFile?.name) merged[name] = text;
    // What the edits started from is kept, so that a change on disk since then shows as a conflict.
    if (earlier.disk?.known[name] === undefined) delete known[name];
    else known[name] = earlier.disk.known[name];
  }
  const main = Object.hasOwn(merged, base.main) ? base.main : document.main;
  return {
    ...earlier,
    disk,
    link: undefined,
    document: { ...base, main, files: merged },
    activeFile: Object.hasOwn(merged, earlier.activeFile) ? earlier.activeFile : main,
  };
}

/** Opening the same thing again goes on with the work that was done on it. */
export function draftOfOpening(opening: Opening, known: Draft[]): Draft {
  const fits = ({ openingId, disk }: Draft) =>
    opening.workspace ? disk?.id === opening.workspace.id : openingId === opening.id;
  const candidates = known.filter(fits);
  const draft = refreshed(opening, candidates.find(({ isUntouched }) => !isUntouched) ?? candidates[0]);
  const { options, defines } = opening.overrides ?? {};
  const { document } = draft;
  return {
    ...draft,
    document: {
      ...document,
      ...(options !== undefined && { options }),
      ...(defines && { defines: { ...document.defines, ...defines } }),
    },
  };
}
