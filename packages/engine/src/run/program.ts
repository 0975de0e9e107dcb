import { randomUUID } from "node:crypto";
import { launchResultsOf, totalOf } from "@clplay/experiment/data";
import { doubtOf } from "@clplay/experiment/fit";
import { CHECK_HINT, type Judgement, judge, together } from "@clplay/experiment/verdict";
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
  type Setup,
} from "@clplay/protocol";
import { CappedText } from "../capped-text.ts";
import type { Target } from "../drivers/catalog.ts";
import type { Engine } from "../engine.ts";
import { isCrash, WorkerLost } from "../pool/process.ts";
import { execute } from "./execute.ts";
import { type Expectations, expectationsOf } from "./expectations.ts";
import { Findings } from "./findings.ts";
import type { Launchable, LaunchOptions } from "./launchable.ts";
import { judgeFindings, watchingLess } from "./oclgrind.ts";

export interface ProgramOptions
  extends Pick<LaunchOptions, "timeoutSeconds">,
    CallOptions<EventsOf<"run">>,
    Pick<ParamsOf<"run">, "check" | "watch" | "repeats" | "values" | "frames"> {
  /** Whether a write outside a buffer is known with its line, so that the guards have nothing to add. */
  hasBadAccess?: boolean;
  /** For each launch, the bytes that it touches. */
  touched?: (number | undefined)[];
  /** The proposed arguments that have not been fitted. */
  guesses?: string[];
}

function keep(
  { store }: Engine,
  execution: Execution,
  folder: string,
  { device }: Target,
  { touched }: ProgramOptions,
): Partial<RunResult> {
  const { buffers, setup, transfers } = execution;
  const runId = randomUUID();
  const stored = buffers.map(
    ({ name, path, result: { values: _, ...result } }) => [name, { ...result, path }] as const,
  );
  store.add(runId, { folder, label: device.name, buffers: new Map(stored) });
  const launches = launchResultsOf(execution.launches, execution.samples, touched, !execution.isRepeated);
  return {
    runId,
    setup,
    launches,
    total: totalOf(execution.samples, execution.isRepeated),
    timedBy: execution.timedBy,
    transfers,
    buffers: Object.fromEntries(buffers.map(({ name, result }) => [name, result])),
  };
}

function kernelsNotRun({ kernels }: Launchable, { launches, buffers }: Setup): string[] {
  const all = [
    ...launches,
    ...Object.values(buffers).flatMap(({ expect }) => (!expect?.source && expect?.reference) || []),
  ];
  return kernels.map(({ name }) => name).filter((name) => !all.some(({ kernel }) => kernel === name));
}

const STRAYS = ["guards", "bounds"];

/** On a CPU, a bad access crashes the worker. */
const isFault = (error?: ClplayError) => isCrash(error) || error?.reason === "kernelFault";

interface Attempt {
  outcome: Partial<RunResult>;
  judgement: Judgement;
  execution?: Execution;
  /** What the simulator has found, and whether it saw the kernels through. */
  found?: Judgement;
  isFinished: boolean;
  /** Set where the simulator may get further if it watches for less. */
  retryOn?: Target;
}

async function attempt(engine: Engine, build: Launchable, options: ProgramOptions): Promise<Attempt> {
  const {
    signal,
    timeoutSeconds,
    on,
    check,
    watch,
    repeats,
    frames,
    guesses = [],
    values = limits.previewValues,
  } = options;
  const output = new CappedText("The output", limits.printfBytes, on?.output);
  const findings = build.target.device.type === "simulator" ? new Findings(build.program, on?.findings) : undefined;
  const ended = (outcome: Partial<RunResult>, error: ClplayError | undefined, ...own: Judgement[]): Attempt => {
    const found = findings && judgeFindings(findings, build.target, options.check === true && !error);
    const retryOn = findings && watchingLess(build.target, findings, [error, expected.error]);
    const judgement = together(found, ...own);
    const hasStrayed =
      isFault(error) ||
      error instanceof WorkerLost ||
      judgement.checks.some(({ name, outcome }) => STRAYS.includes(name) && outcome === "failed");
    const doubts = hasStrayed ? doubtOf(guesses, "The proposed arguments were not fitted.") : [];
    return {
      outcome: { ...outcome, output: output.text },
      judgement: together(judgement, { diagnostics: doubts }),
      found,
      isFinished: !error && !findings?.summary().gaveUp,
      retryOn,
    };
  };
  const folder = scratchFolder("run");
  let expected: Expectations = {};
  try {
    expected = await expectationsOf(engine, build, {
      signal,
      timeoutSeconds,
      folder,
      check,
      watch,
      onStderr: findings?.add,
    });
    const { against = {}, strayWrites = [] } = expected;
    const listening = { signal, timeoutSeconds, on, onStdout: output.add, onStderr: findings?.add ?? output.add };
    const execution = await execute(engine, build, { folder, against, repeats, values, frames }, listening);
    const judged = judge(
      { ...execution, strayWrites: [...execution.strayWrites, ...strayWrites] },
      options.hasBadAccess,
    );
    const outcome = {
      ...keep(engine, execution, folder, build.target, options),
      notRun: kernelsNotRun(build, execution.setup),
    };
    return { ...ended(outcome, undefined, { diagnostics: execution.warnings }, judged, expected), execution };
  } catch (error) {
    removeFolder(folder);
    if (isErrorOf(error, "cancelled") || !(error instanceof ClplayError)) throw error;
    const hint = isFault(error) && !findings && !options.check ? CHECK_HINT : undefined;
    const message =
      guesses.length > 0 && !findings ? error.message.replace(/^The driver /, "The run on ") : error.message;
    const fault: Judgement = { diagnostics: [{ severity: "error", message, hint }] };
    // A plan that breaks a rule has stopped the references in the same way.
    return ended({}, error, fault, expected.error?.message === error.message ? {} : expected);
  }
}

/** Runs the user's own program once, and judges what it left. Only a cancelled run throws. */
export async function runProgram(engine: Engine, build: Launchable, options: ProgramOptions): Promise<Attempt> {
  let last = await attempt(engine, build, options);
  while (last.retryOn) last = await attempt(engine, { ...build, target: last.retryOn }, options);
  return last;
}
