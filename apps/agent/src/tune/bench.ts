import { agreement } from "@clplay/cl-core/data";
import { diagnose } from "@clplay/cl-core/diagnostics";
import { withConfiguration } from "@clplay/cl-core/tuning";
import {
  ClplayError,
  type Configuration,
  firstError,
  isErrorOf,
  limits,
  type Setup,
  type Trial,
} from "@clplay/protocol";
import { prepareProgram } from "../build/prepare.ts";
import type { Program } from "../build/program.ts";
import type { Target } from "../drivers/catalog.ts";
import type { Project } from "../project/includes.ts";
import { planJob } from "../run/plan-job.ts";
import { faultsOf } from "../run/verdict.ts";
import { removeFolder, scratchFolder } from "../scratch.ts";
import { BUILD_FAILED } from "../worker/messages.ts";
import type { Execution } from "../worker/run/execute.ts";
import type { StoredExpectation } from "../worker/run/expected.ts";
import type { Repeats } from "../worker/run/timing.ts";
import { withoutCompilers } from "../workers/compilers.ts";
import { WorkerLost } from "../workers/process.ts";

export type Failure = Pick<Trial, "outcome" | "message">;

export interface BenchSetup {
  project: Project;
  setup: Setup;
  launch: number;
  target: Target;
  signal?: AbortSignal;
}

/** What every configuration's output must match: each buffer's `expect` or, where none has one, the starting run. */
export function expectationsFrom(start: Execution): Record<string, StoredExpectation> {
  if (start.buffers.some(({ result }) => result.check)) return start.expectations;
  const written = start.buffers.filter(({ result }) => result.writable);
  return Object.fromEntries(
    written.map(({ name, path, result: { layout, count, stats } }) => [
      name,
      { path, bytes: layout.size * count, label: "the starting configuration", allowance: agreement(stats) },
    ]),
  );
}

/** Checks and times single configurations of one document on one device. */
export class Bench {
  against: Record<string, StoredExpectation> = {};
  timeoutSeconds: number = limits.runSeconds;
  private readonly programs = new Map<string, Promise<Program>>();

  constructor(private readonly of: BenchSetup) {}

  /** Builds if need be, runs once and leaves the buffers in `folder` if asked to. */
  async execute(configuration: Configuration, folder: string, keepsBuffers: boolean): Promise<Execution> {
    const { job, options } = await this.jobFor(configuration);
    const isLast = (execution?: Execution) =>
      execution?.buffers.some(({ strayWrite }) => strayWrite !== undefined) === true;
    return this.of.target.pool.run(
      "run",
      { ...job, folder, keepsBuffers, against: this.against, repeats: 0, values: 0 },
      { ...options, isLast },
    );
  }

  async check(configuration: Configuration): Promise<Failure | undefined> {
    const folder = scratchFolder("trial");
    try {
      const execution = await this.execute(configuration, folder, false);
      const [fault] = faultsOf(execution);
      if (fault) return { outcome: "wrong", message: fault.message };
      if (execution.buffers.some(({ result }) => result.check)) return undefined;
      return {
        outcome: "invalid",
        message:
          "No output has the size that it has in the starting configuration, so nothing can be checked. Add an expect.",
      };
    } catch (error) {
      return await this.failureOf(error, configuration);
    } finally {
      removeFolder(folder);
    }
  }

  async time(configuration: Configuration, repeats: Repeats): Promise<number[] | Failure> {
    const { pool, device } = this.of.target;
    const { job, options } = await this.jobFor(configuration);
    const measure = () => pool.run("time", { ...job, repeats }, options);
    return (device.type === "gpu" ? measure() : withoutCompilers(measure)).catch((error) =>
      this.failureOf(error, configuration),
    );
  }

  async failureOf(error: unknown, configuration: Configuration): Promise<Failure> {
    if (isErrorOf(error, "cancelled") || !(error instanceof ClplayError)) throw error;
    const { message } = error;
    if (error instanceof WorkerLost) return { outcome: error.how === "timedOut" ? "timedOut" : "crashed", message };
    if (!message.startsWith(BUILD_FAILED)) return { outcome: "invalid", message };
    const { sources, job, device } = await this.programFor(configuration);
    const diagnostics = diagnose(
      { log: message.slice(BUILD_FAILED.length + 2), status: -11, call: "clBuildProgram", options: job.options },
      sources,
      device,
    );
    return { outcome: "buildFailed", message: firstError(diagnostics) };
  }

  private documentFor(configuration: Configuration) {
    const { project, setup, launch } = this.of;
    return withConfiguration(project.document, setup, launch, configuration);
  }

  /** One program, and so one key, for all local sizes: the worker that has built it gets the others too. */
  private programFor(configuration: Configuration): Promise<Program> {
    const key = JSON.stringify(configuration.defines);
    const program =
      this.programs.get(key) ??
      prepareProgram({ ...this.of.project, document: this.documentFor(configuration) }, this.of.target.device);
    this.programs.set(key, program);
    return program;
  }

  private async jobFor(configuration: Configuration) {
    const document = this.documentFor(configuration);
    const program = await this.programFor(configuration);
    const options = {
      doing: `tuning ${program.file}`,
      role: "run",
      program: program.job.key,
      timeoutSeconds: this.timeoutSeconds,
      signal: this.of.signal,
    } as const;
    return { job: planJob(document, program, { buffers: document.buffers, launches: document.launches }), options };
  }
}
