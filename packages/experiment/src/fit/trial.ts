import type { Diagnostic, Setup } from "@clplay/protocol";
import type { Place } from "@clplay/source/tree";
import type { Overrun, Reach } from "@clplay/source/watch";

/** A place with accesses out of bounds. `launch` counts the setup's launches, and then its references. */
export interface Stray {
  launch: number;
  /** Where it starts in the preprocessed text. */
  at: number;
  place: Place;
  overrun?: Overrun;
}

/** What one watched run has shown of a completed setup. */
export interface Look {
  setup: Setup;
  strays: Stray[];
  reach?: Reach;
  /** Whether no buffer got a new value that is a number. */
  isIdle: boolean;
  /** Whether work-groups or laps of loops were left out, which may go further than those that were seen. */
  isPartial: boolean;
}

/** One guess, changed. A later change of the same `key` replaces it. */
export interface Change {
  key: string;
  apply(setup: Setup): Setup;
  told: Diagnostic;
}

export const shareReached = ({ reach }: Look) =>
  reach ? reach.reached.length / (reach.reached.length + reach.unreached.length) : 1;

/** For runs that are alike in their faults. Changing an output comes first. */
export const workOf = (look: Look) => Number(!look.isIdle) + shareReached(look);
