import { summarize } from "@clplay/experiment/data";
import { ranked } from "@clplay/experiment/tuning";
import type { Repeats } from "@clplay/jobs/run";
import type { Configuration, Trial } from "@clplay/protocol";
import { withResolvers } from "../promises.ts";
import type { Turns } from "../scheduling/turns.ts";
import type { TrialRunner as RealRunner } from "./trial-runner.ts";

type TrialRunner = Pick<RealRunner, "build" | "check" | "time">;

/** Fewer than a worker keeps, so that each program is still built when it is timed. */
const MOST_UNTIMED_PROGRAMS = 6;
/** On a CPU, each spell of timing makes the other workers wait, so they are rare. */
const MOST_UNTIMED_MS = 5000;
/** A long kernel gets one sample at first, and a short one several. */
const FIRST_LOOK: Repeats = { least: 1, most: 7, budgetMs: 8 };
const FINAL_ROUND: Repeats = { least: 1, most: 15, budgetMs: 10 };

/** Each round times those within some factor of the leader, so clear losers drop out early. */
const CPU_ROUNDS = [
  { most: 16, within: 1.6 },
  { most: 10, within: 1.3 },
  { most: 6, within: 1.2 },
  ...Array.from({ length: 4 }, () => ({ most: 4, within: 1.15 })),
];
/** A GPU's times are far steadier, so fewer rounds settle the order. */
const GPU_ROUNDS = [
  { most: 8, within: 1.3 },
  { most: 4, within: 1.15 },
  { most: 4, within: 1.15 },
];

export interface SweepWorkers {
  first: TrialRunner;
  /** What the first runner does before any check. The others build meanwhile. */
  start(): Promise<unknown>;
  /** Whether a configuration has the program that `start` builds. */
  sharesStart(configuration: Configuration): boolean;
  helpers: { runner: TrialRunner; ready: Promise<boolean> }[];
}

/** Builds and checks side by side, and times one at a time: with no other kernel running, nor on a CPU any compiler. */
export class Sweep {
  readonly trials = new Map<number, Trial>();
  private readonly samples = new Map<number, number[]>();
  private readonly runners = new Map<number, TrialRunner>();

  constructor(
    private readonly turns: Turns,
    private readonly onTrial?: (trial: Trial) => void,
  ) {}

  /** Gives each configuration its verdict and, if it is right, a first time. */
  async survey(configurations: Configuration[], { first, start, sharesStart, helpers }: SweepWorkers): Promise<void> {
    const programs = new Map<string, Trial[]>();
    for (const [index, configuration] of configurations.entries()) {
      const key = JSON.stringify(configuration.defines);
      programs.set(key, [...(programs.get(key) ?? []), { index, ...configuration, ok: true, outcome: "checked" }]);
    }
    const groups = [...programs.values()];
    const own = groups.filter((group) => group.some(sharesStart));
    const waiting = groups.filter((group) => !own.includes(group));
    const started = this.turns.untimed(start);
    const allTaken = withResolvers<boolean>();
    const take = () => {
      if (waiting.length <= 1) allTaken.resolve(false);
      return waiting.shift();
    };
    await Promise.all([
      started.then(() => this.work(first, () => own.pop() ?? take(), started)),
      // A helper takes work only once it is ready, so one that is slow to start holds nothing up.
      ...helpers.map(async ({ runner, ready }) => {
        if (await Promise.race([this.turns.compiling(() => ready), allTaken.promise]))
          await this.work(runner, take, started);
      }),
    ]);
  }

  /** The finalists take turns, so that a slow moment of the machine falls on all alike. */
  async finals(): Promise<void> {
    let leaders: Trial[] = [];
    for (const { most, within } of this.turns.sharesCpu ? CPU_ROUNDS : GPU_ROUNDS) {
      // Disturbances only ever add time, so the least time is the fairer test of who may go on.
      const byLeast = ranked([...this.trials.values()]).sort((a, b) => (a.minMs ?? 0) - (b.minMs ?? 0));
      leaders = byLeast.filter(({ minMs = 0 }) => minMs <= (byLeast[0]?.minMs ?? 0) * within).slice(0, most);
      await this.time(leaders, FINAL_ROUND);
    }
    for (const { index } of leaders) {
      const trial = this.trials.get(index);
      if (trial?.ok) this.record({ ...trial, finalist: true });
    }
  }

  private async work(runner: TrialRunner, take: () => Trial[] | undefined, started: Promise<unknown>): Promise<void> {
    const untimed: Trial[][] = [];
    let timedAt = performance.now();
    for (let group = take(); group; group = take()) {
      const [sample] = group;
      const unbuilt = sample && (await this.turns.compiling(() => runner.build(sample)));
      await started;
      for (const trial of group) {
        const failure = unbuilt ?? (await this.turns.untimed(() => runner.check(trial)));
        this.runners.set(trial.index, runner);
        this.record({ ...trial, ...failure, ok: !failure });
      }
      const isDue = untimed.push(group) === MOST_UNTIMED_PROGRAMS || performance.now() - timedAt > MOST_UNTIMED_MS;
      if (this.turns.sharesCpu && !isDue) continue;
      await this.time(untimed.splice(0).flat(), FIRST_LOOK);
      timedAt = performance.now();
    }
    await this.time(untimed.flat(), FIRST_LOOK);
  }

  private async time(trials: Trial[], repeats: Repeats): Promise<void> {
    const right = trials.flatMap(({ index }) => this.trials.get(index) ?? []).filter(({ ok }) => ok);
    if (right.length === 0) return;
    await this.turns.timed(async () => {
      for (const trial of right) {
        const times = (await this.runners.get(trial.index)?.time(trial, repeats)) ?? [];
        if (!Array.isArray(times)) this.record({ ...trial, ...times, ok: false });
        else {
          const samples = [...(this.samples.get(trial.index) ?? []), ...times];
          this.samples.set(trial.index, samples);
          this.record({ ...trial, outcome: "timed", ...summarize(samples) });
        }
      }
    });
  }

  private record(trial: Trial): void {
    this.trials.set(trial.index, trial);
    this.onTrial?.(trial);
  }
}
