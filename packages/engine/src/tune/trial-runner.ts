import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { sum } from "@clplay/experiment/data";
import {
  caveatsOf,
  describeConfiguration,
  type Failure,
  failureIn,
  type Outputs,
  withConfiguration,
} from "@clplay/experiment/tuning";
import type { Execution, Repeats, StoredExpectation } from "@clplay/jobs/run";
import { removeFolder, scratchRoot } from "@clplay/jobs/scratch";
import {
  ClplayError,
  type Configuration,
  type Diagnostic,
  firstError,
  isErrorOf,
  limits,
  type Setup,
} from "@clplay/protocol";
import { isBuilt } from "../build/built.ts";
import type { Engine } from "../engine.ts";
import type { WorkerPool } from "../pool/pool.ts";
import { WorkerLost } from "../pool/process.ts";
import { dispatchRun, dispatchTiming } from "../run/dispatch.ts";
import { buildToLaunch, type Launchable, withDocument } from "../run/launchable.ts";
import { soundnessOf } from "../run/watch/soundness.ts";

/** What all runners of a sweep share. The starting configuration settles `against`, `outputs` and `runSeconds`. */
export interface Subject {
  sweepId: string;
  /** The program as the document has it, with any swept define that it needs. */
  start: Launchable;
  setup: Setup;
  launch: number;
  signal: AbortSignal;
  against: Record<string, StoredExpectation>;
  outputs: Outputs;
  /** By the description of each configuration that has been checked: what to say if it wins. */
  caveats: Map<string, Diagnostic[]>;
  buildSeconds: number;
  runSeconds: number;
  /** Tells the user of each once. */
  report(diagnostics: Diagnostic[]): void;
}

export const AS_IT_STANDS: Configuration = { defines: {}, local: null };

/** A fault of one configuration, which the sweep outlives. Anything else is thrown again. */
export function failureOf(error: unknown, otherwise: Failure["outcome"] = "invalid"): Failure {
  if (isErrorOf(error, "cancelled") || !(error instanceof ClplayError)) throw error;
  const outcome = error instanceof WorkerLost ? (error.how === "timedOut" ? "timedOut" : "crashed") : otherwise;
  return { outcome, message: error.message };
}

export const configured = ({ start, setup, launch }: Subject, build: Launchable, configuration: Configuration) =>
  withDocument(build, withConfiguration(start.project.document, setup, launch, configuration));

/** Builds, checks and times configurations in one worker, one at a time, so that what it has built is used again. */
export class TrialRunner {
  private readonly built = new Map<string, Launchable>();

  constructor(
    private readonly engine: Engine,
    private readonly subject: Subject,
    private readonly pool: WorkerPool,
  ) {
    const { start } = subject;
    this.built.set(JSON.stringify(AS_IT_STANDS.defines), { ...start, target: { ...start.target, pool } });
  }

  /** Comes first, once for all configurations with the same defines. */
  async build(configuration: Configuration): Promise<Failure | undefined> {
    const key = JSON.stringify(configuration.defines);
    if (this.built.has(key)) return undefined;
    const { start, signal, buildSeconds: timeoutSeconds } = this.subject;
    const { project } = configured(this.subject, start, configuration);
    const order = { project, target: { ...start.target, pool: this.pool } };
    const build = await buildToLaunch(this.engine, order, { signal, timeoutSeconds, role: "run", isOfSweep: true });
    if (build.error) return failureOf(build.error, "buildFailed");
    if (!isBuilt(build)) return { outcome: "buildFailed", message: firstError(build.result.diagnostics) };
    this.built.set(key, build);
    const hint = `With ${describeConfiguration({ ...configuration, local: null })}.`;
    this.subject.report(build.result.diagnostics.map((diagnostic) => ({ hint, ...diagnostic })));
    return undefined;
  }

  /** Runs once, and leaves the buffers in `folder` if asked to. */
  execute(configuration: Configuration, folder: string, keepsBuffers: boolean): Promise<Execution> {
    const wanted = { folder, keepsBuffers, against: this.subject.against, repeats: 0, values: 0 };
    return dispatchRun(this.launchableFor(configuration), wanted, this.options);
  }

  async check(configuration: Configuration): Promise<Failure | undefined> {
    // Few trials need a folder, so the worker makes it.
    const folder = join(scratchRoot(), `trial-${randomUUID()}`);
    try {
      const { outputs, caveats } = this.subject;
      const execution = await this.execute(configuration, folder, false);
      caveats.set(describeConfiguration(configuration), caveatsOf(execution, outputs));
      return failureIn(execution, outputs);
    } catch (error) {
      return failureOf(error);
    } finally {
      removeFolder(folder);
    }
  }

  /** A fault that the outputs do not show must not win. */
  async watch(configuration: Configuration): Promise<Failure | undefined> {
    const { signal, buildSeconds: timeoutSeconds, report } = this.subject;
    const start = { built: this.launchableFor(AS_IT_STANDS), name: "the starting configuration" };
    const built = this.launchableFor(configuration);
    const { failure, diagnostics } = await soundnessOf(
      this.engine,
      built,
      start,
      { signal, timeoutSeconds },
      "The winner's",
    );
    report(diagnostics);
    return failure;
  }

  /** The times of all launches together. The caller has the device's turn. */
  time(configuration: Configuration, repeats: Repeats): Promise<number[] | Failure> {
    const { start, signal } = this.subject;
    const measure = () => dispatchTiming(this.launchableFor(configuration), repeats, this.options);
    return this.engine.scheduler
      .turnsOn(start.target.device)
      .undisturbed(measure, { waitMs: limits.buildSeconds * 1000, attempts: 3, signal })
      .then(({ result }) => result.map(sum), failureOf);
  }

  private get options() {
    const { signal, runSeconds, sweepId } = this.subject;
    return { signal, timeoutSeconds: runSeconds, sweepId };
  }

  private launchableFor(configuration: Configuration): Launchable {
    const built = this.built.get(JSON.stringify(configuration.defines));
    if (!built) throw new Error("A configuration is run before it is built.");
    return configured(this.subject, built, configuration);
  }
}
