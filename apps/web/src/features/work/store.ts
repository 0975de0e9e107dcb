import { type ClDocument, checkDocument, documentOf } from "@clplay/protocol";
import { create } from "zustand";
import { newWork, type Work } from "./work.ts";

export const emptyDocument = (): ClDocument => ({ ...documentOf("kernel.cl", ""), options: "-cl-mad-enable" });

/** `isLoaded` is false until the page knows which work this tab is to show. */
export const useWork = create<{ work: Work; isLoaded: boolean }>(() => ({
  work: newWork(emptyDocument()),
  isLoaded: false,
}));

export const currentWork = () => useWork.getState().work;
export const currentDocument = () => currentWork().document;
export const useDocument = <Part>(select: (document: ClDocument) => Part) =>
  useWork(({ work }) => select(work.document));

export const updateWork = (changes: Partial<Work>) => useWork.setState({ work: { ...currentWork(), ...changes } });

const EDITED = { isUntouched: undefined, link: undefined };

/** Throws, and changes nothing, if the document would no longer be valid. */
export function editDocument(changes: Partial<ClDocument>, more: Partial<Work> = {}): void {
  const document = { ...currentDocument(), ...changes };
  checkDocument(document, "That");
  updateWork({ document, ...EDITED, ...more });
}

/** For typing, which needs no check and must be quick. */
export const typeIn = (changes: Partial<Pick<ClDocument, "files" | "options">>, more: Partial<Work> = {}) =>
  updateWork({ document: { ...currentDocument(), ...changes }, ...EDITED, ...more });

export const setText = (name: string, text: string, more?: Partial<Work>) =>
  typeIn({ files: { ...currentDocument().files, [name]: text } }, more);

export const mayBuild = ({ consent }: Work) => consent !== "none";

const LARGE_CHARACTERS = 200_000;

/** Sending or storing such a document takes long enough to be felt, so that is not done at every key. */
export const isLarge = ({ files }: ClDocument) =>
  Object.values(files).reduce((sum, file) => sum + (typeof file === "string" ? file : (file.base64 ?? "")).length, 0) >
  LARGE_CHARACTERS;
