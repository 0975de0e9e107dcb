import type { Setup } from "@clplay/protocol";
import type { Geometry, WatchLayout } from "@clplay/source/watch/record";
import type { ProgramJob } from "./program.ts";
import type { PlanJob } from "./run.ts";

/** A plan's run with rewritten kernels. `program` is still the user's own. */
export interface RewrittenJob extends PlanJob {
  watched: ProgramJob;
  layout: WatchLayout;
}

export interface WatchJob extends RewrittenJob {
  /** Past this much time in kernels, the rest of the work-groups and steps are left out. */
  budgetMs: number;
  /** The time for each reference, where that is not to come out of the budget. */
  referenceMs?: number;
  /** The size of the notes, for probes that leave some. */
  notesWords?: number;
  /** Where the outputs are left, if they are wanted. */
  folder?: string;
  /** Whether to tell `isIdle`. */
  looksForChange?: boolean;
}

export interface WatchedLaunch extends Geometry {
  /** How many of its work-groups were watched, in the first step. */
  watchedGroups: number;
  /** The same in all steps together. */
  watchedInAll: number;
  /** The bytes of its buffers that it read or wrote in that step, each counted once, where all that is known. */
  touchedBytes?: number;
}

/** What the rewritten kernels reported. */
export interface Watch {
  setup: Setup;
  record: Uint32Array;
  notes: Uint32Array;
  /** The plan's launches, and then those of its references. */
  launches: WatchedLaunch[];
  steps: { watched: number; all: number };
  /** Whether all of the plan was watched, and left its buffers as they were or with NaNs alone. */
  isIdle: boolean;
  /** The size of all buffers. */
  bytes: number;
  /** The files of the writable buffers, where all of the plan was watched. */
  outputs?: [name: string, path: string][];
}
