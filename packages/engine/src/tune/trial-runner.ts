import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { withConfiguration } from "@clplay/experiment/tuning";
import type { Execution, Repeats, StoredExpectation } from "@clplay/jobs/run";
import { removeFolder, scratchRoot } from "@clplay/jobs/scratch";
import {
  ClplayError,
  type Configuration,
  type Device,
  firstError,
  isErrorOf,
  type Kernel,
  type Setup,
  type Trial,
} from "@clplay/protocol";
import { prepareProgram } from "../build/prepare.ts";
import type { PreparedProgram } from "../build/program.ts";
import { resultOfDriver } from "../build/results.ts";
import { withoutCompilers } from "../pool/compilers.ts";
import type { WorkerPool } from "../pool/pool.ts";
import { WorkerLost } from "../pool/process.ts";
import type { Project } from "../project/includes.ts";
import { planJob, setupOf } from "../run/plan-job.ts";
import { faultsOf, hasStrayWrite } from "../run/verdict.ts";

export type Failure = Pick<Trial, "outcome" | "message">;

/** What all runners of a sweep share. The starting configuration settles `against` and `runSeconds`. */
export interface Subject {
  project: Project;
  setup: Setup;
  launch: number;
  device: Device;
  signal: AbortSignal;
  against: Record<string, StoredExpectation>;
  buildSeconds: number;
  runSeconds: number;
}

/** A fault of one configuration, which the sweep outlives. Anything else is thrown again. */
export function failureOf(error: unknown, otherwise: Failure["outcome"] = "invalid"): Failure {
  if (isErrorOf(error, "cancelled") || !(error instanceof ClplayError)) throw error;
  const outcome = error instanceof WorkerLost ? (error.how === "timedOut" ? "timedOut" : "crashed") : otherwise;
  return { outcome, message: error.message };
}

const NOTHING_TO_CHECK =
  "No output has the size that it has in the starting configuration, so nothing can be checked. Add an expect.";

/** Builds, checks and times configurations in one worker, one at a time, so that what it has built is used again. */
export class TrialRunner {
  private readonly built = new Map<string, { program: PreparedProgram; kernels: Kernel[] }>();

  constructor(
    private readonly subject: Subject,
    private readonly pool: WorkerPool,
  ) {}

  /** Comes first, once for all configurations with the same defines. */
  async build(configuration: Configuration): Promise<Failure | undefined> {
    const { project, device, buildSeconds } = this.subject;
    try {
      const program = await prepareProgram({ ...project, document: this.documentFor(configuration) }, device);
      const build = await this.pool.run("build", program.job, this.optionsFor(program, buildSeconds));
      if (build.status !== 0)
        return { outcome: "buildFailed", message: firstError(resultOfDriver(program, build, build.log).diagnostics) };
      this.built.set(JSON.stringify(configuration.defines), { program, kernels: build.kernels });
      return undefined;
    } catch (error) {
      return failureOf(error, "buildFailed");
    }
  }

  /** Runs once, and leaves the buffers in `folder` if asked to. */
  execute(configuration: Configuration, folder: string, keepsBuffers: boolean): Promise<Execution> {
    const { job, options } = this.jobFor(configuration);
    return this.pool.run(
      "run",
      { ...job, folder, keepsBuffers, against: this.subject.against, repeats: 0, values: 0 },
      { ...options, isLast: hasStrayWrite },
    );
  }

  async check(configuration: Configuration): Promise<Failure | undefined> {
    // Few trials need a folder, so the worker makes it.
    const folder = join(scratchRoot(), `trial-${randomUUID()}`);
    try {
      const execution = await this.execute(configuration, folder, false);
      const [fault] = faultsOf(execution);
      if (fault) return { outcome: "wrong", message: fault.message };
      if (execution.buffers.some(({ result }) => result.check)) return undefined;
      return { outcome: "invalid", message: NOTHING_TO_CHECK };
    } catch (error) {
      return failureOf(error);
    } finally {
      removeFolder(folder);
    }
  }

  time(configuration: Configuration, repeats: Repeats): Promise<number[] | Failure> {
    const { job, options } = this.jobFor(configuration);
    const measure = () => this.pool.run("time", { ...job, repeats }, options);
    // The editor's compilers take a CPU device's cores too.
    return (this.subject.device.type === "gpu" ? measure() : withoutCompilers(measure)).catch(failureOf);
  }

  private documentFor(configuration: Configuration) {
    const { project, setup, launch } = this.subject;
    return withConfiguration(project.document, setup, launch, configuration);
  }

  private optionsFor({ file, job }: PreparedProgram, timeoutSeconds: number) {
    const { signal } = this.subject;
    return { doing: `tuning ${file}`, role: "run", program: job.key, timeoutSeconds, signal } as const;
  }

  private jobFor(configuration: Configuration) {
    const built = this.built.get(JSON.stringify(configuration.defines));
    if (!built) throw new Error("A configuration is run before it is built.");
    const document = this.documentFor(configuration);
    return {
      job: { ...planJob(document, built.program, setupOf(document), built.kernels), isOfSweep: true },
      options: this.optionsFor(built.program, this.subject.runSeconds),
    };
  }
}
