// The settings of kernels that are not launched lie in the draft and not in its document, so no link carries them.

import type { ClDocument, Setup } from "@clplay/protocol";
import type { Draft } from "../drafts/draft.ts";

export type Shelf = NonNullable<Draft["otherSetups"]>;
export type Shelved = Shelf[string];

/** The other keys begin with the names of files, and no file's name starts so. */
const MARK = "/";

export const shelfKeyOf = ({ launches = [] }: Partial<Setup>) => MARK + launches.map(({ kernel }) => kernel);

export const shelvedIn = (shelf: Shelf = {}) => Object.entries(shelf).filter(([key]) => key.startsWith(MARK));

/** What is kept for other C# files is not on disk, and so stays. */
export function withShelfOf(own: Shelf | undefined, onDisk: Shelf | undefined): Shelf | undefined {
  const others = Object.entries(own ?? {}).filter(([key]) => !key.startsWith(MARK));
  return others.length > 0 ? { ...Object.fromEntries(others), ...onDisk } : onDisk;
}

export const hasSettings = ({ buffers, launches, steps, tune }: Shelved) =>
  launches.length > 1 ||
  (steps ?? tune) !== undefined ||
  [buffers, ...launches.map(({ kernel: _, ...rest }) => rest)].some((part) => Object.keys(part).length > 0);

export const withShelved = (shelf: Shelf | undefined, setup: Shelved) =>
  hasSettings(setup) ? { ...shelf, [shelfKeyOf(setup)]: setup } : shelf;

export const withoutShelved = (shelf: Shelf | undefined, key: string): Shelf =>
  Object.fromEntries(Object.entries(shelf ?? {}).filter(([other]) => other !== key));

export const wholeSetupOf = ({ buffers = {}, launches = [], steps, tune }: ClDocument): Shelved => ({
  buffers,
  launches,
  steps,
  tune,
});
