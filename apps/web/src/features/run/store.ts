import {
  type ClDocument,
  type Device,
  type Diagnostic,
  type EventsOf,
  isErrorOf,
  messageOf,
  type Progress,
  type RunResult,
} from "@clplay/protocol";
import { create } from "zustand";
import { call } from "@/agent/connection.ts";
import { oneAtATime } from "@/agent/jobs.ts";
import { runParams, useRevision } from "../build/input.ts";
import { build, currentVerdict } from "../build/store.ts";
import { useDevices } from "../devices/store.ts";
import { consentTo } from "../share/consent.tsx";
import { prefer } from "../shell/preferences.ts";
import { useWork } from "../work/store.ts";

export interface Run {
  number: number;
  result: RunResult;
  document: ClDocument;
  revision: number;
  device?: Device;
  isCheck: boolean;
}

export interface Running {
  isCheck: boolean;
  startedAt: number;
  output: string;
  progress?: Progress;
}

interface RunsState {
  running?: Running;
  /** Why the latest run has no result, and what it had printed. */
  ended?: { reason: string; output: string };
  /** The newest first. */
  history: Run[];
  shown?: Run;
  pinned?: Run;
  /** The pictures of a run's steps. The page plays them at its own pace, since a GPU is done with them at once. */
  frames: EventsOf<"run">["frame"][];
  /** Places in the source that a run has found fault with. */
  findings?: { revision: number; diagnostics: Diagnostic[] };
}

const KEPT_RUNS = 30;
const blank = (): RunsState => ({
  running: undefined,
  ended: undefined,
  history: [],
  shown: undefined,
  pinned: undefined,
  frames: [],
  findings: undefined,
});

export const useRuns = create<RunsState>(blank);

export const totalMs = ({ launches }: RunResult) => launches.reduce((sum, { medianMs }) => sum + medianMs, 0);

/** What the run itself found; the build's diagnostics are shown with the build. */
export const ownDiagnostics = ({ diagnostics, build }: RunResult) =>
  build.ok ? diagnostics.slice(build.diagnostics.length) : diagnostics;

const onlyNewest = oneAtATime();

export async function run(isCheck = false): Promise<void> {
  if (!(await consentTo("run"))) return;
  const params = { ...runParams(), check: isCheck, values: 0, frames: true };
  const revision = useRevision.getState();
  const found = (diagnostics: Diagnostic[]) => ({
    findings: { revision, diagnostics: diagnostics.filter(({ file }) => file !== undefined) },
  });
  prefer({ runTab: "Output" });
  await onlyNewest(async (signal, isNewest) => {
    let running: Running = { isCheck, startedAt: performance.now(), output: "" };
    const set = (state: Partial<RunsState>) => isNewest() && useRuns.setState(state);
    const advance = (changes: Partial<Running>) => {
      running = { ...running, ...changes };
      set({ running });
    };
    set({ running, ended: undefined, frames: [], findings: undefined });
    try {
      // The agent then has the program for the run, and the build's own panel tells of the same text.
      if (!currentVerdict()) await build();
      const result = await call("run", params, {
        signal,
        on: {
          output: ({ text }) => advance({ output: running.output + text }),
          progress: (progress) => advance({ progress }),
          findings: ({ diagnostics }) => set(found(diagnostics)),
          frame: (frame) => set({ frames: [...useRuns.getState().frames, frame] }),
        },
      });
      const { history } = useRuns.getState();
      const device = useDevices.getState().devices.find(({ id }) => id === result.device);
      const shown = {
        number: (history[0]?.number ?? 0) + 1,
        result,
        document: params.document,
        revision,
        device,
        isCheck,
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
        ended: { reason: isErrorOf(error, "cancelled") ? "Cancelled." : messageOf(error), output: running.output },
      });
    }
  });
}

export function startForgettingRuns(): void {
  useWork.subscribe(
    ({ work }, before) => work.id !== before.work.id && onlyNewest(async () => useRuns.setState(blank())),
  );
}
