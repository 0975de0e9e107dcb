import { randomUUID } from "node:crypto";
import { typesToProbe } from "@clplay/cl-core/plan";
import {
  badInput,
  type CallOptions,
  ClplayError,
  type Diagnostic,
  describeHint,
  type EventsOf,
  firstError,
  hasErrors,
  isErrorOf,
  limits,
  matchesHint,
  type ParamsOf,
  type RunResult,
  type Setup,
} from "@clplay/protocol";
import pLimit, { type LimitFunction } from "p-limit";
import type { Program } from "../build/program.ts";
import type { Build, BuildService } from "../build/service.ts";
import { CappedText } from "../capped-text.ts";
import type { DeviceCatalog, Target } from "../drivers/catalog.ts";
import type { Project } from "../project/includes.ts";
import { unlessAborted } from "../promises.ts";
import { removeFolder, scratchFolder } from "../scratch.ts";
import type { StoredExpectation } from "../worker/run/expected.ts";
import type { PlanJob } from "../worker/run/planning.ts";
import { WorkerLost } from "../workers/process.ts";
import { Findings } from "./findings.ts";
import { adaptedSetup, planJob, setupOf } from "./plan-job.ts";
import { RunStore } from "./store.ts";
import { CHECK_HINT, faultsOf } from "./verdict.ts";

export interface RunOptions
  extends CallOptions<EventsOf<"run">>,
    Omit<ParamsOf<"run">, "device" | "document" | "workspace"> {
  /** For a binary: the project that it was built from. */
  source?: Project;
}

/** The simulator is hundreds of times slower than a device. */
const SIMULATOR_TIME_FACTOR = 10;

/** The optimiser removes some bad accesses, and moves others away from their lines. */
const unoptimised = (project: Project): Project => ({
  ...project,
  document: { ...project.document, options: `${project.document.options ?? ""} -cl-opt-disable` },
});

export class RunService {
  readonly store = new RunStore();
  private readonly turns = new Map<string, LimitFunction>();

  constructor(
    private readonly catalog: DeviceCatalog,
    private readonly builds: BuildService,
  ) {}

  async simulator(): Promise<Target> {
    const target = await this.catalog.find(({ type }) => type === "simulator");
    if (!target)
      throw new ClplayError(
        "notFound",
        "Check needs Oclgrind, which is not installed. On Debian and Ubuntu: `sudo apt-get install oclgrind`.",
      );
    return target;
  }

  /** Work that is timed on one device takes turns. */
  inTurn<Result>({ device }: Target, work: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    const turn = this.turns.get(device.id) ?? pLimit(1);
    this.turns.set(device.id, turn);
    return unlessAborted(turn(work), signal);
  }

  /** The buffers and launches that a run would use. */
  async plan(project: Project, target: Target, options: RunOptions): Promise<Setup> {
    const { result, program } = await this.builds.build(project, target, options);
    if (!program || !result.ok)
      throw new ClplayError("failed", `${result.file} does not build: ${firstError(result.diagnostics)}`);
    const job = await this.jobFor(project, { result, program }, target, options);
    // Asking the compiler for a struct's layout runs a kernel.
    const role =
      typesToProbe(job.setup, result.kernels).length > 0 || job.setup.launches.length === 0 ? "run" : "build";
    return target.pool.run("plan", job, {
      doing: `planning a run of ${program.file}`,
      timeoutSeconds: limits.buildSeconds,
      role,
      signal: options.signal,
    });
  }

  /** A fault of the project, the kernel or the driver is a failed result. Only a cancelled run throws. */
  async run(project: Project, target: Target, options: RunOptions): Promise<RunResult> {
    const { result, program } = await this.builds.build(
      options.check ? unoptimised(project) : project,
      target,
      options,
    );
    const build = { ...result, buildId: program?.job.key ?? "" };
    const failed: RunResult = {
      device: target.device.id,
      ok: false,
      output: "",
      diagnostics: build.diagnostics,
      launches: [],
      buffers: {},
      build,
    };
    if (!program || !build.ok) return failed;
    const output = new CappedText("The output", limits.printfBytes, options.on?.output);
    const findings = target.device.type === "simulator" ? new Findings(program, options.on?.findings) : undefined;
    let outcome: Partial<RunResult> & { diagnostics: Diagnostic[] };
    try {
      const job = await this.jobFor(project, { result, program }, target, options);
      outcome = await this.execute(
        job,
        program,
        target,
        await this.otherDevices(project, job.setup, options),
        options,
        output.add,
        findings?.add,
      );
    } catch (error) {
      if (isErrorOf(error, "cancelled") || !(error instanceof ClplayError)) throw error;
      const hint = error instanceof WorkerLost && error.how === "crashed" && !findings ? CHECK_HINT : undefined;
      outcome = { diagnostics: [{ severity: "error", message: error.message, hint }] };
    }
    const diagnostics = [...build.diagnostics, ...(findings?.collect() ?? []), ...outcome.diagnostics];
    return { ...failed, ...outcome, ok: !hasErrors(diagnostics), output: output.text, diagnostics };
  }

  /** For each buffer that is checked against another device: what that device makes of it. */
  async otherDevices(
    project: Project,
    { buffers, launches }: Setup,
    { signal, timeoutSeconds }: RunOptions,
  ): Promise<Record<string, StoredExpectation>> {
    const against: Record<string, StoredExpectation> = {};
    const runs = new Map<string, RunResult>();
    for (const [name, { expect }] of Object.entries(buffers)) {
      const { device: hint, abs, rel, ulp } = expect ?? {};
      if (!hint) continue;
      const other = await this.catalog.find((device) => matchesHint(device, hint));
      if (!other) throw badInput(`${name} is checked against ${describeHint(hint)}, which is not on this machine.`);
      const unchecked = Object.fromEntries(
        Object.entries(buffers).map(([key, spec]) => [key, { ...spec, expect: undefined }]),
      );
      const document = { ...project.document, launches, buffers: unchecked };
      const run =
        runs.get(other.device.id) ??
        (await this.run({ ...project, document }, other, { signal, timeoutSeconds, repeats: 0, values: 0 }));
      runs.set(other.device.id, run);
      if (!run.ok || !run.runId)
        throw badInput(`The run to check against, on ${other.device.name}, failed: ${firstError(run.diagnostics)}`);
      const { path, layout, count } = this.store.buffer(run.runId, name);
      against[name] = { path, bytes: layout.size * count, label: other.device.name, allowance: { abs, rel, ulp } };
    }
    return against;
  }

  private async jobFor(
    { document }: Project,
    { result, program }: Required<Build>,
    target: Target,
    options: RunOptions,
  ): Promise<PlanJob> {
    // Some devices, such as FPGAs, have no compiler, so a binary must run even where its source does not build.
    const source = options.source && (await this.builds.build(options.source, target, { signal: options.signal }));
    const signatureOf = (name: string) => source?.result.kernels.find((kernel) => kernel.name === name)?.parameters;
    const kernels = result.kernels.map((kernel) => ({
      ...kernel,
      parameters: kernel.parameters ?? signatureOf(kernel.name),
    }));
    const setup = options.adapt ? adaptedSetup(document, kernels) : setupOf(document);
    return {
      ...planJob(document, source?.program ?? program, setup, kernels),
      program: program.job,
      sourceProgram: source?.program?.job,
    };
  }

  private async execute(
    job: PlanJob,
    { file }: Program,
    target: Target,
    against: Record<string, StoredExpectation>,
    options: RunOptions,
    onStdout: (text: string) => void,
    onStderr = onStdout,
  ) {
    const { signal, on, frames, values = limits.previewValues } = options;
    const isSimulator = target.device.type === "simulator";
    const timeoutSeconds = options.timeoutSeconds ?? limits.runSeconds * (isSimulator ? SIMULATOR_TIME_FACTOR : 1);
    const repeats = isSimulator ? 0 : options.repeats;
    const folder = scratchFolder("run");
    const start = () =>
      target.pool.run(
        "run",
        { ...job, folder, keepsBuffers: true, against, repeats, values, frames },
        {
          doing: `running ${file}`,
          role: "run",
          program: job.program.key,
          timeoutSeconds,
          signal,
          on,
          onStdout,
          onStderr,
          // Oclgrind's limit on reports counts over a process's whole life, and past it every run would pass.
          // After a write outside a buffer, the process cannot be trusted either.
          isLast: (execution) =>
            isSimulator || execution?.buffers.some(({ strayWrite }) => strayWrite !== undefined) === true,
        },
      );
    try {
      const execution = await (isSimulator ? start() : this.inTurn(target, start, signal));
      const { buffers, setup, launches, transfers, warnings } = execution;
      const runId = randomUUID();
      const stored = buffers.map(
        ({ name, path, result: { values: _, ...result } }) => [name, { ...result, path }] as const,
      );
      this.store.add(runId, { folder, label: target.device.name, buffers: new Map(stored) });
      const results = Object.fromEntries(buffers.map(({ name, result }) => [name, result]));
      return {
        runId,
        setup,
        launches,
        transfers,
        buffers: results,
        diagnostics: [...warnings, ...faultsOf(execution)],
      };
    } catch (error) {
      removeFolder(folder);
      throw error;
    }
  }
}
