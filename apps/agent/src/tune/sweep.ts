import { summarize } from "@clplay/cl-core/data";
import { ranked } from "@clplay/cl-core/tuning";
import type { Configuration, Trial } from "@clplay/protocol";
import pLimit from "p-limit";
import type { Repeats } from "../worker/run/timing.ts";
import type { Bench, Failure } from "./bench.ts";

/** Fewer than a worker keeps, so that each program is still built when it is timed. */
const PROGRAMS_PER_WORKER = 6;
/** A long kernel gets one sample at first, and a short one several. */
const FIRST_LOOK: Repeats = { least: 1, most: 7, budgetMs: 8 };
const FINAL_ROUND: Repeats = { least: 1, most: 15, budgetMs: 10 };

/** Each round times those within some factor of the leader, so clear losers drop out early. */
const ROUNDS = [
  { most: 16, within: 1.6 },
  { most: 10, within: 1.3 },
  { most: 6, within: 1.2 },
  ...Array.from({ length: 4 }, () => ({ most: 4, within: 1.15 })),
];

/** Checks configurations side by side, and times them one at a time with no compiler running. */
export class Sweep {
  readonly trials = new Map<number, Trial>();
  private readonly samples = new Map<number, number[]>();

  constructor(
    private readonly bench: Bench,
    private readonly workers: number,
    private readonly onTrial?: (trial: Trial) => void,
  ) {}

  async run(configurations: Configuration[]): Promise<void> {
    const programs = new Map<string, Trial[]>();
    for (const [index, configuration] of configurations.entries()) {
      const key = JSON.stringify(configuration.defines);
      programs.set(key, [...(programs.get(key) ?? []), { index, ...configuration, ok: true, outcome: "checked" }]);
    }
    const groups = [...programs.values()];
    while (groups.length > 0) {
      const batch = groups.splice(0, this.workers * PROGRAMS_PER_WORKER);
      const limit = pLimit(this.workers);
      await Promise.all(batch.map((group) => limit(() => this.check(group))));
      for (const { index } of batch.flat()) await this.time(index, FIRST_LOOK);
    }
    await this.finals();
  }

  private async check(group: Trial[]): Promise<void> {
    let failure: Failure | undefined;
    for (const trial of group) {
      if (failure?.outcome !== "buildFailed") failure = await this.bench.check(trial);
      this.record({ ...trial, ...failure, ok: !failure });
    }
  }

  private async time(index: number, repeats: Repeats): Promise<void> {
    const trial = this.trials.get(index);
    if (!trial?.ok) return;
    const times = await this.bench.time(trial, repeats);
    if (!Array.isArray(times)) return this.record({ ...trial, ...times, ok: false });
    const samples = [...(this.samples.get(index) ?? []), ...times];
    this.samples.set(index, samples);
    this.record({ ...trial, outcome: "timed", ...summarize(samples) });
  }

  /** The finalists take turns, so that a slow moment of the machine falls on all alike. */
  private async finals(): Promise<void> {
    let leaders: Trial[] = [];
    for (const { most, within } of ROUNDS) {
      // Disturbances only ever add time, so the least time is the fairer test of who may go on.
      const byLeast = ranked([...this.trials.values()]).sort((a, b) => (a.minMs ?? 0) - (b.minMs ?? 0));
      leaders = byLeast.filter(({ minMs = 0 }) => minMs <= (byLeast[0]?.minMs ?? 0) * within).slice(0, most);
      for (const { index } of leaders) await this.time(index, FINAL_ROUND);
    }
    for (const { index } of leaders) {
      const trial = this.trials.get(index);
      if (trial?.ok) this.record({ ...trial, finalist: true });
    }
  }

  private record(trial: Trial): void {
    this.trials.set(trial.index, trial);
    this.onTrial?.(trial);
  }
}
