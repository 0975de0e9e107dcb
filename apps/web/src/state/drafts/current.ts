import { badInput, type ClDocument, checkDocument, InvalidValue, textFilesOf } from "@clplay/protocol";
import { unsavedFiles } from "../disk/texts.ts";
import { createSlice } from "../slice.ts";
import { type Draft, emptyDocument, newDraft, type Version } from "./draft.ts";
import { keeping, withVersions } from "./versions.ts";

export type Drafts = ReturnType<typeof createDrafts>;

type Details = Partial<Omit<Draft, "document" | "versions">>;

const edited = (draft: Draft): Draft => ({
  ...draft,
  editedAt: Date.now(),
  isExample: undefined,
  copyOf: undefined,
  link: undefined,
});

/** The user knows what they have just changed, and not where the document keeps it. */
function checkEdited(document: ClDocument): void {
  try {
    checkDocument(document, "The document");
  } catch (error) {
    throw error instanceof InvalidValue
      ? badInput(`${error.fault.replace(/^[a-z]/, (first) => first.toUpperCase())}.`)
      : error;
  }
}

/**
 * The draft that this tab shows. `isLoaded` is false until the page knows which one that is.
 * Only `typeIn` can overwrite a text. The other ways to change the document keep what they displace.
 */
export function createDrafts() {
  const slice = createSlice({ draft: newDraft(emptyDocument()), isLoaded: false });
  const current = () => slice.get().draft;
  const document = () => current().document;
  const update = (details: Details) => slice.set({ draft: { ...current(), ...details } });

  /** For typing, which needs no check and must be quick. */
  const typeIn = (changes: Partial<ClDocument>) =>
    slice.set({ draft: edited({ ...current(), document: { ...document(), ...changes } }) });

  const setText = (name: string, text: string) => typeIn({ files: { ...document().files, [name]: text } });

  /** Throws, and changes nothing, if the document would no longer be valid. */
  function edit(changes: Partial<ClDocument>, details?: Details, why: Version["why"] = "replaced"): void {
    const next = { ...current(), ...details, document: { ...document(), ...changes } };
    checkEdited(next.document);
    slice.set({ draft: edited(keeping(Object.entries(textFilesOf(document())), next, why)) });
  }

  /** Takes what the disk or the command line has made of the draft. That is no edit of the user's. */
  function follow(next: Draft): void {
    if (next !== current()) slice.set({ draft: keeping(unsavedFiles(current()), next, "mine") });
  }

  /** Keeps a text that the user has decided against. */
  const setAside = (name: string, text: string, why: Version["why"]) =>
    slice.set({ draft: edited(withVersions(current(), [[name, text]], why)) });

  /** Tells when the tab goes to another draft, of which the old results say nothing. */
  const onSwitch = (listener: () => void) =>
    slice.subscribe(({ draft }, before) => draft.id !== before.draft.id && listener());

  return { ...slice, current, document, update, typeIn, setText, edit, follow, setAside, onSwitch };
}
