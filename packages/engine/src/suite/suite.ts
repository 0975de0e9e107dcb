import { availableParallelism } from "node:os";
import { type CaseTime, type CaseVerdict, judgeCase, needsCheck } from "@clplay/experiment/suite";
import { ClplayError, type Device, isErrorOf, type RunResult, type TestCase, type Tolerance } from "@clplay/protocol";
import pLimit from "p-limit";
import type { Target } from "../drivers/catalog.ts";
import type { Engine } from "../engine.ts";
import type { Project } from "../project/includes.ts";
import { withResolvers } from "../promises.ts";
import { runOnDevices } from "../run/on-devices.ts";
import type { RunOptions } from "../run/run.ts";
import { UntimedScheduler } from "../scheduling/scheduler.ts";
import { checkDefines, unreadDefinesOf } from "./defines.ts";
import { lacksExpectation, type Recording, runToRecord } from "./recording.ts";
import { timeCase } from "./timing.ts";

/** Beyond these, workers mostly wait for each other inside the driver. */
const MOST_JOBS = 6;

export interface Test {
  /** With the case applied. */
  project: Project;
  testCase?: TestCase;
  targets: Target[];
}

export interface TestOutcome
  extends CaseVerdict,
    Partial<Pick<RunResult, "checks" | "diagnostics" | "output" | "buffers">> {
  device?: Device;
  /** All that it took, with its builds. */
  seconds: number;
  time?: CaseTime;
  baseline?: CaseTime;
  /** The files that were written as its expectation. */
  recorded?: string[];
}

export interface SuiteOptions<Given>
  extends Pick<RunOptions, "check" | "watch" | "values" | "timeoutSeconds" | "signal"> {
  /** Between devices, and for what is recorded. */
  tolerance?: Tolerance;
  jobs?: number;
  /** With it, each case that passes is timed. */
  baseline?: { percent: number; timeOf(test: Given, device: Device): CaseTime | undefined };
  /** With it, a case that lacks its expectation is recorded. It returns the files that it wrote. */
  record?(test: Given, runId: string, recordings: Recording[]): Promise<string[]>;
}

type Untimed = Omit<TestOutcome, "seconds">;

const evidenceOf = ({ checks, diagnostics, output, buffers }: RunResult) => ({ checks, diagnostics, output, buffers });

/** An outcome for each of the test's devices in turn. */
async function* outcomesOf<Given extends Test>(
  engine: Engine,
  test: Given,
  suite: SuiteOptions<Given>,
): AsyncGenerator<Untimed> {
  const { project, testCase, targets } = test;
  const { baseline, record, ...shared } = suite;
  const fails = testCase?.fails;
  const unreadDefines = unreadDefinesOf(project);
  checkDefines(project, unreadDefines, testCase);
  // With overrides, even none, a run refuses a missing data file and an unchosen kernel by name.
  const options = {
    ...shared,
    unreadDefines,
    overrides: { args: new Map() },
    check: shared.check || needsCheck(fails),
    repeats: 0,
  };
  const orders = targets.map((target) => ({ project, target }));

  if (record && orders[0] && !fails && lacksExpectation(project.document)) {
    const { result, recordings } = await runToRecord(engine, orders[0], options);
    const recorded = result.runId && recordings.length > 0 ? await record(test, result.runId, recordings) : undefined;
    engine.store.forget(result.runId);
    return yield { ...(recorded ? { verdict: "passed", recorded } : judgeCase(result)), ...evidenceOf(result) };
  }

  const results: RunResult[] = [];
  try {
    for await (const result of runOnDevices(engine, orders, options)) {
      const order = orders[results.push(result) - 1];
      const outcome = { ...judgeCase(result, fails), ...evidenceOf(result) };
      if (
        !baseline ||
        !order ||
        !result.setup ||
        fails ||
        outcome.verdict === "failed" ||
        order.target.device.type === "simulator"
      ) {
        yield outcome;
        continue;
      }
      const before = baseline.timeOf(test, order.target.device);
      const { time, slowdown } = await timeCase(engine, order, result.setup, {
        ...options,
        before,
        percent: baseline.percent,
      });
      yield { ...outcome, time, baseline: before, ...(slowdown && { verdict: "failed", reason: slowdown }) };
    }
  } finally {
    for (const { runId } of results) engine.store.forget(runId);
  }
}

/** Whatever is wrong with one test fails that test, and no other. */
async function runTest<Given extends Test>(
  engine: Engine,
  test: Given,
  options: SuiteOptions<Given>,
): Promise<TestOutcome[]> {
  const outcomes: TestOutcome[] = [];
  let startedAt = performance.now();
  const add = (outcome: Untimed) => {
    const seconds = Math.round(performance.now() - startedAt) / 1000;
    outcomes.push({ ...outcome, device: test.targets[outcomes.length]?.device, seconds });
    startedAt = performance.now();
  };
  try {
    for await (const outcome of outcomesOf(engine, test, options)) add(outcome);
  } catch (error) {
    if (isErrorOf(error, "cancelled") || !(error instanceof ClplayError)) throw error;
    while (outcomes.length < test.targets.length) add({ verdict: "failed", reason: error.message });
  }
  return outcomes;
}

/** With fewer documents than lanes, each is cut into runs of its cases. */
function sharedOut<Given>(documents: Given[][], lanes: number): Given[][] {
  const some = documents.filter((tests) => tests.length > 0);
  const parts = Math.ceil(lanes / some.length);
  return some.flatMap((tests) => {
    const length = Math.ceil(tests.length / parts);
    return Array.from({ length: parts }, (_, at) => tests.slice(at * length, (at + 1) * length));
  });
}

/**
 * Starts the tests, and gives the outcomes of each in their order. Those of one document go one after the other, so that
 * one worker builds their program once. Documents go side by side, unless times are taken or files written.
 */
export function runSuite<Given extends Test>(
  engine: Engine,
  documents: Given[][],
  options: SuiteOptions<Given>,
): Map<Given, Promise<TestOutcome[]>> {
  const { baseline, record, jobs = Math.min(availableParallelism(), MOST_JOBS) } = options;
  const lanes = baseline || record ? 1 : jobs;
  const inTurn = pLimit(lanes);
  const own = baseline ? engine : { ...engine, scheduler: new UntimedScheduler() };
  const outcomes = new Map<Given, Promise<TestOutcome[]>>();
  for (const tests of sharedOut(documents, lanes)) {
    const turn = withResolvers<void>();
    let last: Promise<unknown> = turn.promise;
    for (const test of tests) {
      const outcome = last.then(() => runTest(own, test, options));
      outcomes.set(test, outcome);
      last = outcome.catch(() => {});
    }
    inTurn(() => {
      turn.resolve();
      return last;
    });
  }
  return outcomes;
}
