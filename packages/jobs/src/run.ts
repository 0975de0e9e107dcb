import type { Allowance } from "@clplay/experiment/data";
import type {
  BufferResult,
  ClDocument,
  Device,
  Diagnostic,
  EventsOf,
  Kernel,
  LaunchResult,
  RunResult,
  Setup,
  Size,
} from "@clplay/protocol";
import type { ProgramJob } from "./program.ts";

export interface PlanJob {
  program: ProgramJob;
  /** For a binary whose source is at hand: that source, which knows the layout of its types. */
  sourceProgram?: ProgramJob;
  device: Device;
  kernels: Kernel[];
  source: string;
  defines: Map<string, string>;
  setup: Setup;
  steps: Size;
  /** The data files that the setup names. */
  files: ClDocument["files"];
  /** A sweep has its workers to itself and ends them, so they can keep its buffers from job to job. */
  isOfSweep?: boolean;
}

/** Expected content that lies in a file, such as another run's result. */
export interface StoredExpectation {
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
  repeats?: number;
  values: number;
  frames?: boolean;
  /** When the worker will be stopped. */
  timeoutSeconds?: number;
}

export type RunEvents = Pick<EventsOf<"run">, "progress" | "frame">;

/** What a plan did on a device. Nothing in it has been judged yet. */
export interface Execution {
  setup: Setup;
  launches: LaunchResult[];
  transfers: NonNullable<RunResult["transfers"]>;
  /** `strayWrite` is the index of an element outside the buffer that was written. */
  buffers: { name: string; path: string; result: BufferResult; strayWrite?: number }[];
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
