import { isWithinNoise } from "@clplay/experiment/data";
import type {
  CallOptions,
  ClDocument,
  Device,
  Diagnostic,
  EventsOf,
  ParamsOf,
  ProfileResult,
  ProgramParams,
  Progress,
  RunResult,
  Timing,
  View,
} from "@clplay/protocol";
import { entryOf } from "@clplay/protocol/records";
import type { Builds } from "./builds.ts";
import type { Connection } from "./connection.ts";
import type { Devices } from "./devices.ts";
import type { Drafts } from "./drafts/current.ts";
import { type Jobs, whyEnded } from "./jobs.ts";
import { newestOnly } from "./newest.ts";
import type { Preferences } from "./preferences.ts";
import type { Program } from "./program.ts";
import { createSlice } from "./slice.ts";

export interface Run {
  number: number;
  result: RunResult;
  document: ClDocument;
  revision: number;
  device?: Device;
  isCheck: boolean;
  /** The result again, where it has a profile. */
  profile?: ProfileResult;
  /** What the agent was given, so that the same run can be counted later. */
  params: ProgramParams;
  /** From before a reload. Whether the program is still the same is then not known. */
  isRestored?: boolean;
}

export interface Running {
  isCheck: boolean;
  startedAt: number;
  output: string;
  progress?: Progress;
  /** Until then the last result keeps its place: most runs end sooner than the page could draw their progress. */
  isSlow?: boolean;
}

interface RunsState {
  running?: Running;
  /** Why the latest run has no result, and what it had printed. */
  ended?: { reason: string; output: string };
  /** The newest first. */
  history: Run[];
  shown?: Run;
  pinned?: Run;
  /** How many runs could not be kept over the reload. */
  lost: number;
  /** The pictures of a run's steps. The page plays them at its own pace, since a GPU is done with them at once. */
  frames: EventsOf<"run">["frame"][];
  /** Places in the source that a run has found fault with. */
  findings?: { revision: number; diagnostics: Diagnostic[] };
  /** What the user has chosen to look at stays from run to run. */
  chosenBuffer?: string;
  chosenViews: Map<string, View>;
  chosenLooks: Map<string, { slot?: number; showsAlpha?: boolean }>;
}

const KEPT_RUNS = 30;
const SLOW_RUN_MS = 100;
/** Of each buffer, so that a table's first rows need no second request. */
const FIRST_VALUES = 64;
const blank = (): RunsState => ({
  running: undefined,
  ended: undefined,
  history: [],
  shown: undefined,
  pinned: undefined,
  lost: 0,
  frames: [],
  findings: undefined,
  chosenBuffer: undefined,
  chosenViews: new Map(),
  chosenLooks: new Map(),
});

/** Of all launches together. */
export const timingOf = ({ total, launches }: RunResult): Timing | undefined =>
  total ? { ...total, medianMs: total.meanMs ?? total.medianMs } : launches[0];

export const totalMs = (result: RunResult) => timingOf(result)?.medianMs ?? 0;

/** How one run's time compares with another's. The simulator's says nothing about a device's, or about a change. */
export function speedAgainst(run: Run, other: Run): { text: string; doubt?: string } | undefined {
  const [now, before] = [run, other].map(({ device, result }) =>
    device?.type === "simulator" ? undefined : timingOf(result),
  );
  if (!now?.medianMs || !before?.medianMs) return undefined;
  const isTimedOnce = now.count === 1 || before.count === 1;
  const ratio = before.medianMs / now.medianMs;
  return {
    text: ratio >= 1 ? `${ratio.toFixed(2)}× as fast` : `${(1 / ratio).toFixed(2)}× as slow`,
    doubt: isWithinNoise(now, before) ? "within noise" : isTimedOnce ? "timed once" : undefined,
  };
}

/** What the run itself found; the build's diagnostics are shown with the build, unless they stopped the run. */
export const ownDiagnostics = ({ diagnostics, build }: RunResult) =>
  build.ok ? diagnostics.filter(({ stage }) => stage === "run") : diagnostics;

interface Needs {
  connection: Connection;
  jobs: Jobs;
  preferences: Preferences;
  drafts: Drafts;
  devices: Devices;
  program: Program;
  builds: Builds;
}

export type Runs = ReturnType<typeof createRuns>;

export function createRuns({ connection, jobs, preferences, drafts, devices, program, builds }: Needs) {
  const slice = createSlice(blank());
  const nextRun = newestOnly();

  async function run(isCheck = false, profiling?: Pick<ParamsOf<"profile">, "remeasure">): Promise<void> {
    if (!(await program.consentTo("run"))) return;
    const params = { ...program.runParams(), check: isCheck, values: FIRST_VALUES, frames: true };
    const revision = program.revision();
    const found = (diagnostics: Diagnostic[]) => ({
      findings: { revision, diagnostics: diagnostics.filter(({ file }) => file !== undefined) },
    });
    preferences.set({ runTab: "Output" });
    const turn = nextRun();
    await jobs.cancellable(async (signal) => {
      let running: Running = { isCheck, startedAt: performance.now(), output: "" };
      const set = turn.ifNewest((state: Partial<RunsState>) => slice.set(state));
      const advance = (changes: Partial<Running>) => {
        running = { ...running, ...changes };
        set({ running });
      };
      set({ running, ended: undefined, frames: [], findings: undefined });
      const slow = setTimeout(() => advance({ isSlow: true }), SLOW_RUN_MS);
      try {
        // The agent then has the program for the run, and the build's own panel tells of the same text.
        if (!builds.verdict()) await builds.build();
        // That build may have shown a kernel to be renamed, and its launch has then followed.
        if (program.revision() === revision) params.document = drafts.document();
        const options: CallOptions<EventsOf<"run">> = {
          signal,
          on: {
            output: ({ text }) => advance({ output: running.output + text }),
            progress: (progress) => advance({ progress }),
            findings: ({ diagnostics }) => set(found(diagnostics)),
            frame: (frame) => set({ frames: [...slice.get().frames, frame] }),
          },
        };
        const { check: _check, watch: _watch, ...common } = params;
        const profiled =
          profiling && (await connection.call<"profile">("profile", { ...common, ...profiling }, options));
        const result = profiled ?? (await connection.call("run", params, options));
        const { history } = slice.get();
        const device = devices.get().devices.find(({ id }) => id === result.device);
        const shown = {
          number: (history[0]?.number ?? 0) + 1,
          result,
          document: params.document,
          revision,
          device,
          isCheck,
          profile: profiled?.model && profiled,
          params,
        };
        set({
          running: undefined,
          shown,
          history: [shown, ...history].slice(0, KEPT_RUNS),
          ...found(result.build.ok ? ownDiagnostics(result) : []),
        });
      } catch (error) {
        set({
          running: undefined,
          frames: [],
          ended: { reason: whyEnded(error), output: running.output },
        });
      } finally {
        clearTimeout(slow);
      }
    }, turn.signal);
  }

  function show(shown: Run): void {
    // The pictures are those of the latest run. One that is under way keeps the panel, and them.
    slice.set(({ running, frames }) => ({ shown, ended: undefined, frames: running ? frames : [] }));
    preferences.set({ runTab: "Output" });
  }

  // Of "Draw as" and the view that was chosen beside the result, the later choice holds.
  drafts.subscribe(({ draft }, { draft: before }) => {
    const [now = {}, old = {}] = [draft.document.buffers, before.document.buffers];
    if (now === old || draft.id !== before.id) return;
    for (const name of Object.keys({ ...now, ...old })) {
      const view = entryOf(now, name)?.view;
      if (view === entryOf(old, name)?.view) continue;
      const chosenViews = new Map(slice.get().chosenViews);
      if (view) chosenViews.set(name, view);
      else chosenViews.delete(name);
      slice.set({ chosenViews });
    }
  });

  drafts.onSwitch(() => {
    nextRun();
    slice.set(blank());
  });

  return { ...slice, run, show };
}
