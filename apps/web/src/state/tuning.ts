import { leadersOf } from "@clplay/experiment/tuning";
import {
  badInput,
  type Configuration,
  type Diagnostic,
  type EventsOf,
  isErrorOf,
  messageOf,
  type Trial,
} from "@clplay/protocol";
import { withDefines } from "@clplay/source/options";
import type { Builds } from "./builds.ts";
import type { Connection } from "./connection.ts";
import type { Devices } from "./devices.ts";
import type { Drafts } from "./drafts/current.ts";
import type { Jobs } from "./jobs.ts";
import type { Messages } from "./messages.ts";
import { newestOnly } from "./newest.ts";
import type { Program } from "./program.ts";
import { SetupEditor } from "./setup/editor.ts";
import { createSlice } from "./slice.ts";

interface TuneState {
  isRunning: boolean;
  started?: EventsOf<"tune">["started"];
  trials: Trial[];
  startMs?: number;
  startsAsItStands?: boolean;
  diagnostics: Diagnostic[];
  /** Of the program that was tuned. */
  revision?: number;
  deviceName: string;
  /** Why it stopped early. The trials so far stay. */
  ended?: string;
}

const blank = (): TuneState => ({
  isRunning: false,
  started: undefined,
  trials: [],
  startMs: undefined,
  startsAsItStands: undefined,
  diagnostics: [],
  ended: undefined,
  deviceName: "",
});

interface Needs {
  connection: Connection;
  jobs: Jobs;
  messages: Messages;
  drafts: Drafts;
  devices: Devices;
  program: Program;
  builds: Builds;
}

export function createTuning({ connection, jobs, messages, drafts, devices, program, builds }: Needs) {
  const slice = createSlice(blank());
  const nextSweep = newestOnly();

  async function start(): Promise<void> {
    if (!(await program.consentTo("run"))) return;
    const turn = nextSweep();
    await jobs.cancellable(async (signal) => {
      const set = turn.ifNewest((state: Partial<TuneState>) => slice.set(state));
      const onTrial = (trial: Trial) =>
        set({
          trials: [...slice.get().trials.filter(({ index }) => index !== trial.index), trial].sort(
            (a, b) => a.index - b.index,
          ),
        });
      set({ ...blank(), isRunning: true, revision: program.revision(), deviceName: devices.selected()?.name ?? "" });
      try {
        const { trials, startMs, startsAsItStands } = await connection.call("tune", program.runParams(), {
          signal,
          on: {
            started: (started) => set({ started }),
            trial: onTrial,
            diagnostic: (diagnostic) => set({ diagnostics: [...slice.get().diagnostics, diagnostic] }),
          },
        });
        set({ isRunning: false, trials, startMs, startsAsItStands });
      } catch (error) {
        set({
          isRunning: false,
          ended: isErrorOf(error, "cancelled") ? "Cancelled. What was measured is kept." : messageOf(error),
        });
      }
    }, turn.signal);
  }

  /** The winner, unless it was found for another program, or the document is as quick already. */
  function applicable(): Configuration | undefined {
    const { isRunning, revision, trials, startMs = Infinity, startsAsItStands } = slice.get();
    const { best } = leadersOf(trials);
    if (!best || isRunning || revision !== program.revision()) return undefined;
    return startsAsItStands && startMs <= best.medianMs ? undefined : best;
  }

  async function applyLocal(local: number[]): Promise<void> {
    const verdict = builds.verdict() ?? (await builds.build());
    if (!verdict?.ok) throw badInput("The source does not build as it is now, so nothing was applied.");
    const { launches = [], launch = 0 } = slice.get().started ?? {};
    new SetupEditor(drafts, verdict.kernels).setSweptLocal(launches, launch, local);
  }

  async function apply(configuration: Configuration): Promise<void> {
    const isCurrent = slice.get().revision === program.revision();
    const { defines, options } = drafts.document();
    // The source may need the defines in order to build, and its kernels are known only then.
    drafts.edit(withDefines(drafts.document(), configuration.defines));
    if (isCurrent) slice.set({ revision: program.revision() });
    try {
      if (configuration.local) await applyLocal(configuration.local);
    } catch (error) {
      // Defines without their local size can be wrong.
      drafts.edit({ defines, options });
      throw error;
    }
    messages.notify("The configuration is now the document's own.");
  }

  drafts.onSwitch(() => {
    nextSweep();
    slice.set(blank());
  });

  return { ...slice, start, applicable, apply };
}
