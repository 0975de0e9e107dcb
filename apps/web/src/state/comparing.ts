import type { ParamsOf, VariantResult } from "@clplay/protocol";
import type { Connection } from "./connection.ts";
import type { Devices } from "./devices.ts";
import type { Drafts } from "./drafts/current.ts";
import { type Jobs, whyEnded } from "./jobs.ts";
import { newestOnly } from "./newest.ts";
import type { Program } from "./program.ts";
import type { Runs } from "./runs.ts";
import { createSlice } from "./slice.ts";

interface ComparingState {
  /** The numbers of the runs that are ticked. */
  chosen: number[];
  comparison?: {
    isRunning: boolean;
    deviceName: string;
    results: VariantResult[];
    total?: number;
    /** Of the program whose kernels were compared. Earlier runs do not grow old. */
    revision?: number;
    /** Why it stopped early. */
    ended?: string;
  };
}

interface Needs {
  connection: Connection;
  jobs: Jobs;
  drafts: Drafts;
  devices: Devices;
  program: Program;
  runs: Runs;
}

export function createComparing({ connection, jobs, drafts, devices, program, runs }: Needs) {
  const slice = createSlice<ComparingState>({ chosen: [] });
  const nextComparison = newestOnly();

  async function compare(variants: ParamsOf<"compareVariants">["variants"], revision?: number): Promise<void> {
    if (!(await program.consentTo("run"))) return;
    const turn = nextComparison();
    await jobs.cancellable(async (signal) => {
      let comparison: ComparingState["comparison"] & object = {
        isRunning: true,
        deviceName: devices.selected()?.name ?? "",
        results: [],
        revision,
      };
      const advance = turn.ifNewest((changes: Partial<typeof comparison>) => {
        comparison = { ...comparison, ...changes };
        slice.set({ comparison });
      });
      advance({});
      try {
        const params = { ...program.runParams(), variants };
        const { results } = await connection.call("compareVariants", params, { signal, on: { known: advance } });
        advance({ isRunning: false, results });
      } catch (error) {
        advance({ isRunning: false, ended: whyEnded(error) });
      }
    }, turn.signal);
  }

  /** The pinned one first, and the others from the oldest. */
  function chosenRuns() {
    const { history, pinned } = runs.get();
    const all = new Set([...(pinned ? [pinned] : []), ...history.toReversed()]);
    return [...all].filter(({ number }) => slice.get().chosen.includes(number));
  }

  const choose = (number: number, isChosen: boolean) =>
    slice.set(({ chosen }) => ({
      chosen: [...chosen.filter((other) => other !== number), ...(isChosen ? [number] : [])],
    }));

  const compareRuns = () => compare(chosenRuns().map(({ number, document }) => ({ name: `Run ${number}`, document })));

  /** Against the first. */
  const compareKernels = (kernels: string[]) =>
    compare(
      kernels.map((kernel) => ({ name: kernel, kernel })),
      program.revision(),
    );

  function close(): void {
    nextComparison();
    slice.set({ comparison: undefined });
  }

  drafts.onSwitch(() => {
    close();
    slice.set({ chosen: [] });
  });

  return { ...slice, choose, chosenRuns, compareRuns, compareKernels, close };
}
