import { summarize } from "@clplay/experiment/data";
import { ranked } from "@clplay/experiment/tuning";
import type { Repeats } from "@clplay/jobs/run";
import type { Configuration, Trial } from "@clplay/protocol";
import { withResolvers } from "../promises.ts";
import type { Turns } from "../scheduling/turns.ts";
import type { TrialRunner as RealRunner } from "./trial-runner.ts";

type TrialRunner = Pick<RealRunner, "build" | "check" | "time" | "watch">;

/** Fewer than a worker keeps, so that each program is still built when it is timed. */
const MOST_UNTIMED_PROGRAMS = 6;
/** On a CPU, each spell of timing makes the other workers wait, so they are rare. */
const MOST_UNTIMED_MS = 5000;
/** A long kernel gets one sample at first, and a short one several. */
const FIRST_LOOK: Repeats = { least: 1, most: 7, budgetMs: 8 };
/** Every gain is measured from the starting configuration, however slow that is. */
export const START_LOOK: Repeats = { least: 1, most: 7, budgetMs: 50 };
export const FINAL_ROUND: Repeats = { least: 1, most: 15, budgetMs: 10 };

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

/** A leader that the rounds have left out is timed in turns with the best finalist, this many times. */
const CHALLENGE_ROUNDS = 3;
/** A long run, such as one of many steps, evens out the noise within each sample. */
const SETTLED = { count: 3, ms: 3000 };

const programOf = ({ defines }: Configuration) => JSON.stringify(defines);

export interface SweepWorkers {
  first: TrialRunner;
  /** What the first runner does before any check. The others build meanwhile. */
  started: Promise<unknown>;
  /** Whether a configuration has the program that the first runner starts with. */
  sharesStart(configuration: Configuration): boolean;
  helpers: { runner: TrialRunner; ready: Promise<boolean> }[];
}

/** Builds and checks side by side, and times one at a time: with no other kernel running, nor on a CPU any compiler. */
export class Sweep {
  readonly trials = new Map<number, Trial>();
  private readonly samples = new Map<number, number[]>();
  private readonly spentMs = new Map<number, number>();
  /** By program. */
  private readonly runners = new Map<string, TrialRunner>();

  constructor(
    private readonly turns: Turns,
    private readonly onTrial?: (trial: Trial) => void,
  ) {}

  /** Gives each configuration its verdict and, if it is right, a first time. Returns those times. */
  async survey(
    configurations: Configuration[],
    { first, started, sharesStart, helpers }: SweepWorkers,
  ): Promise<(number | undefined)[]> {
    const before = this.trials.size;
    const programs = new Map<string, Trial[]>();
    for (const [at, configuration] of configurations.entries()) {
      const trial: Trial = { index: before + at, ...configuration, ok: true, outcome: "checked" };
      programs.set(programOf(trial), [...(programs.get(programOf(trial)) ?? []), trial]);
    }
    // A program stays with the worker that has built it.
    const builderOf = (group: Trial[]) =>
      group.some(sharesStart) ? first : group.map((trial) => this.runners.get(programOf(trial)))[0];
    const groupsOf = (runner?: TrialRunner) => [...programs.values()].filter((group) => builderOf(group) === runner);
    const waiting = groupsOf(undefined);
    const allTaken = withResolvers<boolean>();
    const take = () => {
      if (waiting.length <= 1) allTaken.resolve(false);
      return waiting.shift();
    };
    const work = async (runner: TrialRunner, mayStart: () => Promise<boolean>) => {
      const own = groupsOf(runner);
      if ((await mayStart()) || own.length > 0) await this.work(runner, () => own.pop() ?? take(), started);
    };
    await Promise.all([
      work(first, () => started.then(() => true)),
      // A helper takes work only once it is ready, so one that is slow to start holds nothing up.
      ...helpers.map(({ runner, ready }) =>
        work(runner, () => Promise.race([this.turns.compiling(() => ready), allTaken.promise])),
      ),
    ]);
    return configurations
      .map((_, at) => this.trials.get(before + at))
      .map((trial) => (trial?.ok ? trial.medianMs : undefined));
  }

  /** Marks the trial that is the starting configuration, so that it has one time and not two. */
  async markStart(trial: Trial): Promise<void> {
    this.record({ ...trial, isStart: true });
    await this.time([trial], START_LOOK);
  }

  /** The finalists take turns, so that a slow moment of the machine falls on all alike. */
  async finals(): Promise<void> {
    let leaders: Trial[] = [];
    for (const { most, within } of this.turns.sharesCpu ? CPU_ROUNDS : GPU_ROUNDS) {
      // Disturbances only ever add time, so the least time is the fairer test of who may go on.
      const byLeast = ranked([...this.trials.values()]).sort((a, b) => (a.minMs ?? 0) - (b.minMs ?? 0));
      leaders = byLeast.filter(({ minMs = 0 }) => minMs <= (byLeast[0]?.minMs ?? 0) * within).slice(0, most);
      await this.timeAgain(leaders);
    }
    this.makeFinalists(leaders);
  }

  /**
   * The winner is the right trial with the least median, so the table never contradicts it. This goes on until that
   * trial has been timed as a finalist. If a leader is recorded as not `ok`, the next takes its place.
   */
  async settleWinner(): Promise<void> {
    for (;;) {
      const [leader, ...others] = ranked([...this.trials.values()]);
      if (!leader || leader.finalist) return;
      const pair = [leader, ...others.filter(({ finalist }) => finalist).slice(0, 1)];
      for (let round = 0; round < CHALLENGE_ROUNDS; round++) await this.timeAgain(pair);
      this.makeFinalists([leader]);
    }
  }

  /** Watches the winner, and then the next while that shows a fault. */
  async watchWinner(): Promise<void> {
    for (;;) {
      const [leader] = ranked([...this.trials.values()]);
      const failure = leader && (await this.runners.get(programOf(leader))?.watch(leader));
      if (!leader || !failure) return;
      this.record({ ...leader, ...failure, ok: false });
      await this.settleWinner();
    }
  }

  private makeFinalists(trials: Trial[]): void {
    for (const trial of this.stillRight(trials)) this.record({ ...trial, finalist: true });
  }

  private stillRight(trials: Trial[]): Trial[] {
    return trials.flatMap(({ index }) => this.trials.get(index) ?? []).filter(({ ok }) => ok);
  }

  private timeAgain(trials: Trial[]): Promise<void> {
    const isUnsettled = ({ index, count = 0 }: Trial) =>
      count < SETTLED.count || (this.spentMs.get(index) ?? 0) < SETTLED.ms;
    return this.time(this.stillRight(trials).filter(isUnsettled), FINAL_ROUND);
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
        this.runners.set(programOf(trial), runner);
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
    const right = this.stillRight(trials);
    if (right.length === 0) return;
    await this.turns.timed(async () => {
      for (const trial of right) {
        const startedAt = performance.now();
        const times = (await this.runners.get(programOf(trial))?.time(trial, repeats)) ?? [];
        this.spentMs.set(trial.index, (this.spentMs.get(trial.index) ?? 0) + performance.now() - startedAt);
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
