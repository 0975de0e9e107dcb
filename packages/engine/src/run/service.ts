import { randomUUID } from "node:crypto";
import type { Execution } from "@clplay/jobs/run";
import { removeFolder, scratchFolder } from "@clplay/jobs/scratch";
import {
  ClplayError,
  type Diagnostic,
  firstError,
  hasErrors,
  isErrorOf,
  limits,
  type RunResult,
  type Setup,
} from "@clplay/protocol";
import pLimit, { type LimitFunction } from "p-limit";
import type { Build, BuildService } from "../build/service.ts";
import { CappedText } from "../capped-text.ts";
import type { DeviceCatalog, Target } from "../drivers/catalog.ts";
import { WorkerLost } from "../pool/process.ts";
import type { Project } from "../project/includes.ts";
import { unlessAborted } from "../promises.ts";
import { dispatch } from "./dispatch.ts";
import { Findings } from "./findings.ts";
import type { RunOptions } from "./options.ts";
import { resultsOfOtherDevices } from "./other-devices.ts";
import { jobFor } from "./plan-job.ts";
import { RunStore } from "./store.ts";
import { CHECK_HINT, faultsOf } from "./verdict.ts";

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
        "missingTool",
      );
    return target;
  }

  /** Work that is timed on one device takes turns. */
  inTurn<Result>({ device }: Target, work: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    const turn = this.turns.get(device.id) ?? pLimit(1);
    this.turns.set(device.id, turn);
    return unlessAborted(turn(work), signal);
  }

  /** The buffers and launches that a run would use. Nothing runs, so one of the warm workers that build can answer. */
  async plan(project: Project, target: Target, options: RunOptions): Promise<Setup> {
    const { result, program } = await this.builds.build(project, target, options);
    if (!program || !result.ok)
      throw new ClplayError("failed", `${result.file} does not build: ${firstError(result.diagnostics)}`);
    const job = await this.jobFor(project, { result, program }, target, options);
    return target.pool.run("plan", job, {
      doing: `planning a run of ${program.file}`,
      timeoutSeconds: limits.buildSeconds,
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
    const folder = scratchFolder("run");
    try {
      const against = await resultsOfOtherDevices({ catalog: this.catalog, runs: this }, project, target, options);
      const job = { ...(await this.jobFor(project, { result, program }, target, options)), folder, against };
      const order = { job, file: program.file, onStdout: output.add, onStderr: findings?.add ?? output.add };
      const start = () => dispatch(target, order, options);
      outcome = this.keep(await (findings ? start() : this.inTurn(target, start, options.signal)), folder, target);
    } catch (error) {
      removeFolder(folder);
      if (isErrorOf(error, "cancelled") || !(error instanceof ClplayError)) throw error;
      // On a CPU a bad access crashes the worker; on a GPU it fails the wait for the kernel.
      const mayBeBadAccess = error instanceof WorkerLost ? error.how === "crashed" : error.reason === "kernelFault";
      const hint = mayBeBadAccess && !findings ? CHECK_HINT : undefined;
      outcome = { diagnostics: [{ severity: "error", message: error.message, hint }] };
    }
    const diagnostics = [...build.diagnostics, ...(findings?.collect() ?? []), ...outcome.diagnostics];
    return { ...failed, ...outcome, ok: !hasErrors(diagnostics), output: output.text, diagnostics };
  }

  private async jobFor({ document }: Project, build: Required<Build>, target: Target, options: RunOptions) {
    const { source, signal, adapt } = options;
    // Some devices, such as FPGAs, have no compiler, so a binary must run even where its source does not build.
    return jobFor(document, build, adapt, source && (await this.builds.build(source, target, { signal })));
  }

  private keep(execution: Execution, folder: string, { device }: Target) {
    const { buffers, setup, launches, transfers, warnings } = execution;
    const runId = randomUUID();
    const stored = buffers.map(
      ({ name, path, result: { values: _, ...result } }) => [name, { ...result, path }] as const,
    );
    this.store.add(runId, { folder, label: device.name, buffers: new Map(stored) });
    const results = Object.fromEntries(buffers.map(({ name, result }) => [name, result]));
    return { runId, setup, launches, transfers, buffers: results, diagnostics: [...warnings, ...faultsOf(execution)] };
  }
}
