import type { DeviceAddress, DeviceFacts, DriverBuild } from "@clplay/cl-core/driver";
import type { configurationsOf, Space } from "@clplay/experiment/tuning";
import type { ExportedRun } from "@clplay/export/program";
import type { Configuration, Device, HostLanguage, Layout, Peaks, Report, Setup } from "@clplay/protocol";
import type { ProgramJob } from "./program.ts";
import type { Execution, PlanJob, ReferencesJob, RunEvents, RunJob, TimeJob } from "./run.ts";
import type { TraceJob, TraceOutcome } from "./trace.ts";
import type { Watch, WatchJob } from "./watch.ts";

export type LoadedDriver = { libraryPath: string } | { failed: "loader" | "library"; reason: string };

type Listing =
  | Extract<LoadedDriver, { failed: string }>
  | { libraryPath: string; platforms: { name: string; devices: DeviceFacts[] }[] };

export type ExportJob = PlanJob &
  Pick<ExportedRun, "name" | "title" | "code"> & {
    to: HostLanguage;
    /** Where large data is left. With none, it goes into the program. */
    folder?: string;
  };

export type LayoutsJob = Pick<PlanJob, "program" | "kernels" | "source">;

export type SpaceJob = Omit<Space, "scope"> & Pick<PlanJob, "defines">;

export type LaunchSizes = { global: number[]; local?: number[]; offset?: number[] };

interface Job<Params, Result, Events = Record<never, never>> {
  params: Params;
  result: Result;
  events: Events;
}

/** What a worker can do. The engine and the worker both take their types from here. */
interface Jobs {
  list: Job<undefined, Listing>;
  /** Fails unless the device makes a context. */
  tryContext: Job<DeviceAddress, void>;
  /** Pays for a process's first build, which is several times slower than the later ones. */
  warmUp: Job<DeviceAddress, void>;
  build: Job<ProgramJob, DriverBuild>;
  binary: Job<ProgramJob, Uint8Array>;
  /** PoCL's binary with the code that it makes for this launch, and the name of that variant. */
  launchBinary: Job<{ program: ProgramJob; launch: LaunchSizes }, { bytes: Uint8Array; variant: string }>;
  /** Of the types that any of the kernels takes, as far as the compiler tells them. */
  layouts: Job<LayoutsJob, Layout[]>;
  report: Job<DeviceAddress, Report>;
  peaks: Job<Device, Peaks>;
  plan: Job<PlanJob, Setup>;
  export: Job<ExportJob, { text: string; files: { name: string; path: string }[] }>;
  references: Job<ReferencesJob, Pick<Execution, "expectations" | "strayWrites">>;
  run: Job<RunJob, Execution, RunEvents>;
  watch: Job<WatchJob, Watch>;
  /** With no outcome, nobody writes the element. */
  trace: Job<TraceJob, TraceOutcome | undefined>;
  /** A large space takes seconds to go through, in which the agent must answer and a time-out must hold. */
  configurations: Job<SpaceJob, ReturnType<typeof configurationsOf>>;
  firstConfiguration: Job<SpaceJob, Configuration | undefined>;
  /** For each repeat, the time of each launch: the mean over all steps. */
  time: Job<TimeJob, number[][]>;
}

export type JobName = keyof Jobs;
export type JobParams<Name extends JobName> = Jobs[Name]["params"];
export type JobResult<Name extends JobName> = Jobs[Name]["result"];
export type JobEvents<Name extends JobName> = Jobs[Name]["events"];
