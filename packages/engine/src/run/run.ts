import { randomUUID } from "node:crypto";
import { launchResultsOf, totalOf } from "@clplay/experiment/data";
import { CHECK_HINT, type Judgement, judge, together, withJudgement } from "@clplay/experiment/verdict";
import type { Execution } from "@clplay/jobs/run";
import { removeFolder, scratchFolder } from "@clplay/jobs/scratch";
import {
  type CallOptions,
  ClplayError,
  type EventsOf,
  isErrorOf,
  limits,
  type ParamsOf,
  type RunResult,
} from "@clplay/protocol";
import { isBuilt, withBuildId } from "../build/built.ts";
import { CappedText } from "../capped-text.ts";
import type { Target } from "../drivers/catalog.ts";
import type { Engine } from "../engine.ts";
import { WorkerLost } from "../pool/process.ts";
import { execute } from "./execute.ts";
import { expectedByDevices } from "./expected-devices.ts";
import { Findings } from "./findings.ts";
import { buildToLaunch, type LaunchableBuild, type LaunchOptions, type RunOrder } from "./launchable.ts";

export interface RunOptions
  extends LaunchOptions,
    CallOptions<EventsOf<"run">>,
    Pick<ParamsOf<"run">, "check" | "repeats" | "values" | "frames"> {}

export async function simulatorOf({ catalog }: Engine): Promise<Target> {
  const target = await catalog.find(({ type }) => type === "simulator");
  if (target) return target;
  const message =
    "Check needs Oclgrind, which is not installed. On Debian and Ubuntu: `sudo apt-get install oclgrind`.";
  throw new ClplayError("notFound", message, "missingTool");
}

/** Builds in the worker that will run the program, so that the driver builds it once. */
export function buildToRun(engine: Engine, order: RunOrder, options: RunOptions): Promise<LaunchableBuild> {
  const { document } = order.project;
  // The optimiser removes some bad accesses, and moves others away from their lines.
  const unoptimised = {
    ...order.project,
    document: { ...document, options: `${document.options ?? ""} -cl-opt-disable` },
  };
  return buildToLaunch(engine, options.check ? { ...order, project: unoptimised } : order, { ...options, role: "run" });
}

function keep({ store }: Engine, execution: Execution, folder: string, { device }: Target): Partial<RunResult> {
  const { buffers, setup, transfers } = execution;
  const runId = randomUUID();
  const stored = buffers.map(
    ({ name, path, result: { values: _, ...result } }) => [name, { ...result, path }] as const,
  );
  store.add(runId, { folder, label: device.name, buffers: new Map(stored) });
  const launches = launchResultsOf(execution.launches, execution.samples);
  return {
    runId,
    setup,
    launches,
    total: totalOf(execution.samples),
    timedBy: execution.timedBy,
    transfers,
    buffers: Object.fromEntries(buffers.map(({ name, result }) => [name, result])),
  };
}

/** A fault of the project, the kernel or the driver is a failed result. Only a cancelled run throws. */
export async function runBuilt(engine: Engine, build: LaunchableBuild, options: RunOptions): Promise<RunResult> {
  const { signal, timeoutSeconds, on, repeats, frames, values = limits.previewValues } = options;
  const { device } = build.target;
  const blank = {
    device: device.id,
    ok: false,
    verdict: "failed" as const,
    checks: [],
    output: "",
    diagnostics: [],
    launches: [],
    buffers: {},
  };
  const built = withJudgement({ ...blank, build: withBuildId(build) }, build.result, "build");
  if (!isBuilt(build)) return built;

  const output = new CappedText("The output", limits.printfBytes, on?.output);
  const findings = device.type === "simulator" ? new Findings(build.program, on?.findings) : undefined;
  const resultWith = (outcome: Partial<RunResult>, ...own: Judgement[]) =>
    withJudgement(
      { ...built, ...outcome, output: output.text },
      together({ diagnostics: findings?.collect() }, ...own),
    );
  const folder = scratchFolder("run");
  try {
    const against = await expectedByDevices(engine, build, { signal, timeoutSeconds, folder });
    const listening = { signal, timeoutSeconds, on, onStdout: output.add, onStderr: findings?.add ?? output.add };
    const execution = await execute(engine, build, { folder, against, repeats, values, frames }, listening);
    return resultWith(
      keep(engine, execution, folder, build.target),
      { diagnostics: execution.warnings },
      judge(execution),
    );
  } catch (error) {
    removeFolder(folder);
    if (isErrorOf(error, "cancelled") || !(error instanceof ClplayError)) throw error;
    // On a CPU, a bad access crashes the worker.
    const mayBeBadAccess = error instanceof WorkerLost ? error.how === "crashed" : error.reason === "kernelFault";
    const hint = mayBeBadAccess && !findings ? CHECK_HINT : undefined;
    return resultWith({}, { diagnostics: [{ severity: "error", message: error.message, hint }] });
  }
}

export const run = async (engine: Engine, order: RunOrder, options: RunOptions): Promise<RunResult> =>
  runBuilt(engine, await buildToRun(engine, order, options), options);
