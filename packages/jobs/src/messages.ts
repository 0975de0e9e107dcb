import type { WireError } from "@clplay/protocol/errors";
import type { JobName } from "./table.ts";

export interface JobMessage {
  name: JobName;
  params: unknown;
}

export type WorkerMessage =
  | { type: "started" }
  | { type: "event"; name: string; event: unknown }
  | {
      type: "done";
      result?: unknown;
      error?: WireError;
      programs: string[];
      memoryBytes: number;
    };

/** What a worker gets in its environment. */
export interface WorkerSettings {
  agentPid: number;
  agentScratch: string;
  scratch: string;
  /** The vendor's library. Missing where the system's loader cannot be limited to one. */
  library?: string;
  /** Whether the library is called directly, in place of the loader. */
  isDirect?: boolean;
  /** Starts each mark in the output; a kernel cannot guess it. */
  markPrefix: string;
}

export const SETTINGS_VARIABLE = "CLPLAY_WORKER";

/** The output pipes and the message channel are not in step, so the pipes carry marks of their own. */
export const marks = { show: "+", hide: "-", done: "." } as const;

/** The watchdog leaves this file in the worker's folder before it kills the worker for its memory. */
export const OUT_OF_MEMORY_FILE = "out-of-memory";
