import { badInput, type Configuration, type EventsOf, isErrorOf, messageOf, type Trial } from "@clplay/protocol";
import { create } from "zustand";
import { call } from "@/agent/connection.ts";
import { oneAtATime } from "@/agent/jobs.ts";
import { notify } from "@/ui/notices.tsx";
import { SetupEditor } from "../arguments/edit.ts";
import { runParams, useRevision } from "../build/input.ts";
import { build, currentVerdict } from "../build/store.ts";
import { consentTo } from "../share/consent.tsx";
import { currentDocument, editDocument, useWork } from "../work/store.ts";

interface TuneState {
  isRunning: boolean;
  started?: EventsOf<"tune">["started"];
  trials: Trial[];
  startMs?: number;
  /** Of the program that was tuned. */
  revision?: number;
  /** Why it stopped early. The trials so far stay. */
  ended?: string;
}

const blank = (): TuneState => ({
  isRunning: false,
  started: undefined,
  trials: [],
  startMs: undefined,
  ended: undefined,
});

export const useTuning = create<TuneState>(blank);

const onlyNewest = oneAtATime();

export async function startTuning(): Promise<void> {
  if (!(await consentTo("run"))) return;
  await onlyNewest(async (signal, isNewest) => {
    const set = (state: Partial<TuneState>) => isNewest() && useTuning.setState(state);
    const onTrial = (trial: Trial) =>
      set({
        trials: [...useTuning.getState().trials.filter(({ index }) => index !== trial.index), trial].sort(
          (a, b) => a.index - b.index,
        ),
      });
    set({ ...blank(), isRunning: true, revision: useRevision.getState() });
    try {
      const { trials, startMs } = await call("tune", runParams(), {
        signal,
        on: { started: (started) => set({ started }), trial: onTrial },
      });
      set({ isRunning: false, trials, startMs });
    } catch (error) {
      set({
        isRunning: false,
        ended: isErrorOf(error, "cancelled") ? "Cancelled. What was measured is kept." : messageOf(error),
      });
    }
  });
}

export async function applyConfiguration(configuration: Configuration): Promise<void> {
  // The source may need the defines in order to build, and its kernels are known only then.
  const isCurrent = useTuning.getState().revision === useRevision.getState();
  editDocument({ defines: { ...currentDocument().defines, ...configuration.defines } });
  if (isCurrent) useTuning.setState({ revision: useRevision.getState() });
  if (configuration.local) {
    const verdict = currentVerdict() ?? (await build());
    if (!verdict?.ok) throw badInput("The source does not build as it is now, so the local size was not applied.");
    new SetupEditor(verdict.kernels).setLaunch(useTuning.getState().started?.launch ?? 0, {
      local: configuration.local,
    });
  }
  notify("The configuration is now the document's own.");
}

export function startForgettingTrials(): void {
  useWork.subscribe(
    ({ work }, before) => work.id !== before.work.id && onlyNewest(async () => useTuning.setState(blank())),
  );
}
