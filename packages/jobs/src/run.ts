import type { Allowance } from "@clplay/experiment/data";
import type { Evidence, OtherSide } from "@clplay/experiment/verdict";
import type {
  ClDocument,
  Device,
  Diagnostic,
  EventsOf,
  Kernel,
  Layout,
  RunResult,
  Setup,
  Size,
  TimedBy,
} from "@clplay/protocol";
import type { Usage } from "@clplay/source/usage";
import type { ProgramJob } from "./program.ts";

export interface PlanJob {
  program: ProgramJob;
  /** For a binary whose source is at hand: that source, which knows the layout of its types. */
  sourceProgram?: ProgramJob;
  /** For a binary: those of its record. */
  layouts?: Layout[];
  device: Device;
  kernels: Kernel[];
  source: string;
  usages?: Record<string, Usage>;
  isCompared?: boolean;
  defines: Map<string, string>;
  setup: Setup;
  steps: Size;
  /** The data files that the setup names. */
  files: ClDocument["files"];
  /** A worker keeps the buffers from one job to the next of the same sweep or comparison, whose data files stay the same. */
  sweepId?: string;
}

/** Expected content that lies in a file, such as another run's result. */
export interface StoredExpectation extends OtherSide {
  path: string;
  bytes: number;
  label: string;
  allowance: Allowance;
}

export interface RunJob extends PlanJob {
  /** Where the buffers are left, so that they outlive the worker. */
  folder: string;
  keepsBuffers: boolean;
  against: Record<string, StoredExpectation>;
  /** Reference kernels have had a job of their own. One that is not among `against` has failed. */
  skipsReferences?: boolean;
  repeats?: number;
  values: number;
  frames?: boolean;
  /** When the worker will be stopped. */
  timeoutSeconds?: number;
}

export interface ReferencesJob extends PlanJob, Pick<RunJob, "folder"> {}

export type RunEvents = Pick<EventsOf<"run">, "progress" | "frame">;

/** What a plan did on a device. Nothing in it has been judged yet. */
export interface Execution extends Evidence {
  /** Each has a time for each launch. */
  samples: number[][];
  /** Whether the samples are repeats, and not the first run's own steps. */
  isRepeated: boolean;
  timedBy: TimedBy;
  transfers: NonNullable<RunResult["transfers"]>;
  buffers: (Evidence["buffers"][number] & { path: string })[];
  expectations: Record<string, StoredExpectation>;
  warnings: Diagnostic[];
}

export interface Repeats {
  least: number;
  most: number;
  /** Past the least, repeats stop when they have taken this long. */
  budgetMs: number;
}

export interface TimeJob extends PlanJob {
  repeats: Repeats;
}
