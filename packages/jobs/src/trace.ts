import type { RecordedTrace, TraceChoice } from "@clplay/protocol";
import type { RewrittenJob } from "./watch.ts";

export interface TraceJob extends RewrittenJob, Omit<TraceChoice, "aim"> {
  slots: number;
  objects: number;
  /** For each slot, what it does to the window of an aim. */
  actions?: Uint8Array;
  iterations?: [number, number];
  /** Whether the item's whole work-group must run with it. */
  needsGroup: boolean;
  /** Whether the user's own kernels may make the launches before the traced one. */
  mayRunOwn: boolean;
  /** For a launch whose work-items must all run. */
  budgetMs: number;
}

export interface TraceOutcome
  extends Pick<
    RecordedTrace,
    "setup" | "kernel" | "item" | "launch" | "step" | "elementSizes" | "hit" | "cutAfter" | "bytes"
  > {
  /** How many values it made, and how many of them the limit has left out. */
  made: number;
  lost: number;
  isStopped: boolean;
  /** Whether it ran without work-items whose writes it may read. */
  ranApart: boolean;
  element?: NonNullable<RecordedTrace["element"]> & { firstValue: number; hasOtherWriters: boolean };
  /** Whether a kernel may have damaged the worker. */
  isTainted: boolean;
}
