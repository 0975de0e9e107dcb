import type { DeviceCatalog } from "@clplay/engine/drivers/catalog";
import { createEngine } from "@clplay/engine/engine";
import { runSuite, type TestOutcome } from "@clplay/engine/suite/suite";
import { badInput, type Tolerance } from "@clplay/protocol";
import { type ProgramFlags, toleranceOf } from "../flags.ts";
import { namedPathsOf, sourcePathsOf } from "../input-paths.ts";
import { Outputs } from "../outputs.ts";
import { withUserNames } from "../print-diagnostics.ts";
import { BaselineFile } from "../suite/baseline-file.ts";
import { type Broken, gatherTests, nameOf, type Runnable } from "../suite/gather.ts";
import { junitOf, junitOutput } from "../suite/junit.ts";
import { createRecorder } from "../suite/recorder.ts";
import { countFailed, createPrinter, forJson, printSummary, type TestResult } from "../suite/results.ts";
import { EXIT, printJson, showProgress } from "../terminal.ts";

interface TestFlags extends ProgramFlags, Tolerance {
  check?: boolean;
  watch: boolean;
  filter?: string[];
  jobs?: number;
  junit?: string;
  record?: boolean;
  baseline?: string;
  updateBaseline?: boolean;
  threshold?: number;
}

const THRESHOLD_PERCENT = 20;

const isRunnable = (test: Runnable | Broken): test is Runnable => !("problem" in test);

function checkFlags({ baseline, updateBaseline, threshold, record, options, define, prelude }: TestFlags): void {
  if (baseline === undefined && (updateBaseline || threshold !== undefined))
    throw badInput("--update-baseline and --threshold need --baseline.");
  if (record && (options ?? define ?? prelude) !== undefined)
    throw badInput(
      "--record takes no --options, -D or --prelude: the documents would expect another program's outputs.",
    );
}

function outputsFor(tests: (Runnable | Broken)[], { junit, baseline }: TestFlags): Outputs {
  const inputs = [...new Set(tests.filter(isRunnable).map(({ input }) => input))];
  const outputs = new Outputs(() => [
    ...tests.map(({ file }) => file),
    ...sourcePathsOf(inputs),
    ...inputs.flatMap(({ project }) => namedPathsOf(project.document)),
  ]);
  return outputs.check(
    ...(junit === undefined ? [] : [junitOutput(junit)]),
    ...(baseline === undefined ? [] : [{ path: baseline }]),
  );
}

export async function test(catalog: DeviceCatalog, paths: string[], flags: TestFlags): Promise<number> {
  const { check, watch, jobs, junit, json, updateBaseline, threshold = THRESHOLD_PERCENT } = flags;
  checkFlags(flags);
  const engine = createEngine(catalog);
  const documents = await gatherTests(catalog, paths, flags);
  const tests = documents.flat();
  const hasSeveralDevices = tests.filter(isRunnable).some(({ targets }) => targets.length > 1);
  if (flags.record && hasSeveralDevices) throw badInput("--record needs one device.");
  const outputs = outputsFor(tests, flags);
  const baseline = flags.baseline === undefined ? undefined : new BaselineFile(flags.baseline);
  const tolerance = toleranceOf(flags);

  const running = runSuite(
    engine,
    documents.map((own) => own.filter(isRunnable)),
    {
      check,
      watch,
      jobs,
      tolerance,
      values: json ? undefined : 0,
      timeoutSeconds: flags.timeout,
      baseline: baseline && {
        percent: threshold,
        timeOf: (one, device) => (updateBaseline ? undefined : baseline.timeOf(one, device)),
      },
      record: flags.record ? createRecorder(engine.store, tolerance) : undefined,
    },
  );
  const printResult = createPrinter(hasSeveralDevices);
  const results: TestResult[] = [];
  for (const [at, one] of tests.entries()) {
    const failed = countFailed(results);
    showProgress(`${at + 1} of ${tests.length}${failed > 0 ? `, ${failed} failed` : ""}: ${nameOf(one)}`);
    const outcomes: TestOutcome[] = isRunnable(one)
      ? ((await running.get(one)) ?? [])
      : [{ verdict: "failed", reason: one.problem, seconds: 0 }];
    showProgress("");
    for (const outcome of outcomes) {
      const { device, time, diagnostics = [] } = outcome;
      const userName = isRunnable(one) ? one.input.userName : String;
      const result = {
        file: one.file,
        testCase: one.testCase,
        ...outcome,
        diagnostics: withUserNames(diagnostics, userName),
      };
      if (device && time && !outcome.baseline) baseline?.set(one, device, time);
      if (!json) printResult(result);
      results.push(result);
    }
  }
  if (junit !== undefined) await outputs.write({ ...junitOutput(junit), content: junitOf(results) });
  await baseline?.save();
  if (json) printJson({ results: results.map(forJson) });
  else printSummary(results, performance.now() / 1000);
  return countFailed(results) > 0 ? EXIT.failed : EXIT.done;
}
