import { type ClDocument, checkDocument } from "@clplay/protocol";
import { createSlice } from "../slice.ts";
import { type Draft, emptyDocument, newDraft } from "./draft.ts";

export type Drafts = ReturnType<typeof createDrafts>;

/** The draft that this tab shows. `isLoaded` is false until the page knows which one that is. */
export function createDrafts() {
  const slice = createSlice({ draft: newDraft(emptyDocument()), isLoaded: false });
  const current = () => slice.get().draft;
  const document = () => current().document;
  const update = (changes: Partial<Draft>) => slice.set({ draft: { ...current(), ...changes } });

  /** For typing, which needs no check and must be quick. */
  const typeIn = (changes: Partial<ClDocument>, more: Partial<Draft> = {}) =>
    update({ document: { ...document(), ...changes }, isUntouched: undefined, link: undefined, ...more });

  /** Throws, and changes nothing, if the document would no longer be valid. */
  function edit(changes: Partial<ClDocument>, more?: Partial<Draft>): void {
    checkDocument({ ...document(), ...changes }, "That");
    typeIn(changes, more);
  }

  const setText = (name: string, text: string) => typeIn({ files: { ...document().files, [name]: text } });

  /** Tells when the tab goes to another draft, of which the old results say nothing. */
  const onSwitch = (listener: () => void) =>
    slice.subscribe(({ draft }, before) => draft.id !== before.draft.id && listener());

  return { ...slice, current, document, update, typeIn, edit, setText, onSwitch };
}
