// Every C# kernel is called Run, so the launches of one would pass for another's. Each keeps its own on the shelf.
import type { ClDocument } from "@clplay/protocol";
import { entryOf } from "@clplay/protocol/records";
import { isCSharpFile } from "@clplay/source/text";
import type { Draft } from "../drafts/draft.ts";
import { hasSettings, type Shelf, wholeSetupOf, withoutShelved } from "./shelf.ts";

export type Main = Pick<ClDocument, "main" | "kernelClass">;

/** No file's name has a colon. */
export const keyOf = ({ main, kernelClass }: Main) => (kernelClass === undefined ? main : `${main}:${kernelClass}`);

/** The change to a document, and its shelf, when it builds something else. OpenCL C's settings go by the kernels' names. */
export function withMain(
  { document, otherSetups }: Draft,
  { main, kernelClass }: Main,
): { changes: Partial<ClDocument>; otherSetups?: Shelf } {
  const [from, to] = [keyOf(document), keyOf({ main, kernelClass })];
  if (from === to || ![main, document.main].some(isCSharpFile)) return { changes: { main, kernelClass }, otherSetups };
  const { buffers, launches, steps, tune } = entryOf(otherSetups, to) ?? {};
  const left = wholeSetupOf(document);
  return {
    changes: { main, kernelClass, buffers, launches, steps, tune },
    otherSetups: { ...withoutShelved(otherSetups, to), ...(hasSettings(left) && { [from]: left }) },
  };
}

export const shelfAfterRename = (shelf: Shelf | undefined, old: string, name: string) =>
  shelf &&
  Object.fromEntries(
    Object.entries(shelf).map(([key, setup]) => [
      key.split(":")[0] === old ? name + key.slice(old.length) : key,
      setup,
    ]),
  );
