import { type BuiltKernels, followingRenames, hiddenFiles, withEachLaunch } from "@clplay/experiment/plan";
import { type ClDocument, type Kernel, type Launch, type Setup, textFilesOf } from "@clplay/protocol";
import type { Builds } from "../builds.ts";
import type { Drafts } from "../drafts/current.ts";
import type { Draft } from "../drafts/draft.ts";
import { createSlice } from "../slice.ts";
import { keyOf } from "./by-class.ts";
import { isReplaced } from "./own.ts";
import { saveSettings } from "./save.ts";
import { type Shelf, shelvedIn, wholeSetupOf, withoutShelved, withShelved } from "./shelf.ts";

const KEPT_EDITS = 100;

interface Snapshot {
  settings: Pick<ClDocument, "buffers" | "launches" | "steps" | "tune">;
  shelf?: Shelf;
  /** The data files that those read. */
  data: ClDocument["files"];
}

const partsOf = ({ document: { buffers, launches, steps, tune }, otherSetups }: Draft) => [
  buffers,
  launches,
  steps,
  tune,
  otherSetups,
];

function snapshotOf({ document, otherSetups: shelf }: Draft): Snapshot {
  const { buffers, launches, steps, tune, files } = document;
  const unread = hiddenFiles(document, [document, ...Object.values(shelf ?? {})]);
  const data = Object.entries(files).filter(
    ([name, file]) => typeof file !== "string" && name !== document.main && !unread.includes(name),
  );
  return { settings: { buffers, launches, steps, tune }, shelf, data: Object.fromEntries(data) };
}

function renamed(snapshot: Snapshot, follow: (launch: Launch) => Launch): Snapshot {
  const { settings, shelf } = snapshot;
  const following = <Some extends Partial<Setup>>(setup: Some): Some => {
    const { buffers, launches } = withEachLaunch(
      { buffers: setup.buffers ?? {}, launches: setup.launches ?? [] },
      follow,
    );
    return { ...setup, ...(setup.buffers && { buffers }), ...(setup.launches && { launches }) };
  };
  const shelved = shelvedIn(shelf).map(([key, setup]) => [key, following(setup)]);
  return { ...snapshot, settings: following(settings), shelf: shelf && { ...shelf, ...Object.fromEntries(shelved) } };
}

const isSame = (a: unknown, b: unknown) => a === b || JSON.stringify(a) === JSON.stringify(b);

/** Undo and redo for launches, buffers, steps and the sweep, and what keeps these with their kernels as the source changes. */
export function createSettings({ drafts, builds }: { drafts: Drafts; builds: Builds }) {
  const slice = createSlice({ past: [] as Snapshot[], future: [] as Snapshot[] });
  const clear = () => slice.set({ past: [], future: [] });
  /** Those of the main file's last good build. */
  let known: BuiltKernels | undefined;
  /** The files of the build that is under way. The user may have typed on since. */
  let building: ClDocument["files"] = {};
  let isRestoring = false;

  function restore({ settings, shelf, data }: Snapshot): void {
    const { files } = drafts.document();
    const hasAll = Object.entries(data).every(([name, file]) => files[name] === file);
    isRestoring = true;
    try {
      saveSettings(drafts, { ...settings, ...(!hasAll && { files: { ...files, ...data } }) }, shelf);
    } finally {
      isRestoring = false;
    }
  }

  function travel(from: "past" | "future", to: "past" | "future"): void {
    const [snapshot, ...rest] = slice.get()[from];
    if (!snapshot) return;
    const now = snapshotOf(drafts.current());
    restore(snapshot);
    slice.set({ [from]: rest, [to]: [now, ...slice.get()[to]] });
  }

  drafts.subscribe(({ draft }, { draft: before }) => {
    if (draft.id !== before.id || keyOf(draft.document) !== keyOf(before.document)) {
      known = undefined;
      return clear();
    }
    const old = partsOf(before);
    if (isRestoring || partsOf(draft).every((part, at) => isSame(part, old[at]))) return;
    slice.set({ past: [snapshotOf(before), ...slice.get().past].slice(0, KEPT_EDITS), future: [] });
  });

  function followRenames(follow: (launch: Launch) => Launch): void {
    let hasFollowed = false;
    const noting = (launch: Launch) => {
      const followed = follow(launch);
      hasFollowed ||= followed !== launch;
      return followed;
    };
    const now = renamed(snapshotOf(drafts.current()), noting);
    if (hasFollowed) restore(now);
    const [past, future] = [slice.get().past, slice.get().future].map((all) => all.map((old) => renamed(old, follow)));
    slice.set({ past, future });
  }

  /** Where the source is again a program that it was before, that one's settings come back. */
  function followProgram(kernels: Kernel[]): void {
    const { document, otherSetups } = drafts.current();
    if (!isReplaced(document, kernels)) return;
    const [key, stored] =
      shelvedIn(otherSetups).findLast(([, setup]) => !isReplaced({ ...document, ...setup }, kernels)) ?? [];
    if (key && stored) {
      const shelf = withShelved(withoutShelved(otherSetups, key), wholeSetupOf(document));
      restore({ settings: { steps: undefined, tune: undefined, ...stored }, shelf, data: {} });
    }
    // Undoing would now change what the panel does not show.
    clear();
  }

  builds.subscribe(({ kernels, attempt }, before) => {
    if (attempt !== before.attempt && attempt?.state === "building") building = drafts.document().files;
    if (kernels === before.kernels || kernels.length === 0) return;
    const built = { kernels, source: Object.values(textFilesOf({ files: building })).join("\n") };
    if (known) followRenames(followingRenames(known, built));
    followProgram(kernels);
    known = built;
  });

  return { ...slice, undo: () => travel("past", "future"), redo: () => travel("future", "past") };
}
