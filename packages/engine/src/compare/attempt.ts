import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import type { Failure } from "@clplay/experiment/tuning";
import { partlyWritten } from "@clplay/experiment/verdict";
import type { Execution } from "@clplay/jobs/run";
import { type Diagnostic, entryOf, limits, type Tolerance } from "@clplay/protocol";
import type { Engine } from "../engine.ts";
import type { Expectations } from "../run/expectations.ts";
import { type Launchable, withDocument } from "../run/launchable.ts";
import { completedSetup } from "../run/plan.ts";
import type { OnSameInputs } from "../run/same-inputs.ts";
import { AS_IT_STANDS, failureOf, type Subject, TrialRunner } from "../tune/trial-runner.ts";
import { type Inside, lookInside } from "./inside.ts";
import type { VariantOptions } from "./variants.ts";

export interface CheckOptions extends VariantOptions {
  signal: AbortSignal;
  folder: string;
  sweepId: string;
  tolerance?: Tolerance;
  scratch: string[];
}

/** A variant that has been tried. It is right if it has no `failure`, and then it has all the rest. */
export interface Checked {
  failure?: Failure;
  /** With its setup complete. */
  built?: Launchable;
  runner?: TrialRunner;
  execution?: Execution;
  counts?: Inside["counts"];
  /** The first's run with old content in its outputs. */
  used?: UsedRun;
  diagnostics: Diagnostic[];
}

export interface UsedRun {
  outputs: string[];
  execution: Execution;
}

export interface Test {
  expected(built: Launchable): Promise<Pick<Expectations, "against" | "diagnostics">>;
  judge(execution: Execution): Failure | undefined;
}

/** Its bounds are watched first, so that a bad access is never run. */
export async function attempt(engine: Engine, open: Launchable, test: Test, options: CheckOptions): Promise<Checked> {
  const { signal, timeoutSeconds } = options;
  const diagnostics: Diagnostic[] = [];
  try {
    const setup = await completedSetup(open, signal);
    const built = withDocument(open, setup);
    const subject: Subject = {
      sweepId: options.sweepId,
      start: built,
      setup,
      launch: 0,
      signal,
      against: {},
      outputs: { changed: [], scratch: [] },
      caveats: new Map(),
      buildSeconds: timeoutSeconds ?? limits.buildSeconds,
      runSeconds: timeoutSeconds ?? limits.runSeconds,
      report: (found) => diagnostics.push(...found),
    };
    const runner = new TrialRunner(engine, subject, built.target.pool);
    const inside = options.watch === false ? undefined : await lookInside(engine, built, options);
    if (inside?.fault) return { failure: { outcome: "wrong", message: inside.fault }, diagnostics };
    diagnostics.push(...(inside?.diagnostics ?? []));
    const expected = await test.expected(built);
    subject.against = expected.against ?? {};
    const folder = mkdtempSync(join(options.folder, "variant-"));
    const turns = engine.scheduler.turnsOn(built.target.device);
    const execution = await turns.untimed(() => runner.execute(AS_IT_STANDS, folder, true));
    diagnostics.push(...(expected.diagnostics ?? []), ...execution.warnings, ...partlyWritten(execution));
    return { failure: test.judge(execution), built, runner, execution, counts: inside?.counts, diagnostics };
  } catch (error) {
    return { failure: failureOf(error), diagnostics };
  }
}

const GUESSED_LAUNCH = "Its launch is a guess, which may be the cause. Give it a global and a local size of its own.";

/** Whether all guesses came to one launch that kept its bounds, of kernels that no local size can matter to. */
function isLaunchPlain(tried: Checked[]): boolean {
  const sizes = new Set(tried.map(({ execution }) => JSON.stringify(execution?.launches.map(({ global }) => global))));
  const isPlain = ({ built, execution }: Checked) =>
    execution?.launches.every(({ kernel }) => entryOf(built?.usages, kernel)?.usesGroups === false);
  return tried.length > 1 && sizes.size === 1 && tried.every(isPlain);
}

/** Where a variant leaves its launch open, that of the inputs' own run and a proposal are both tried. */
export async function attemptEach(
  engine: Engine,
  same: OnSameInputs,
  inherits: boolean,
  test: Test,
  options: CheckOptions,
) {
  const { binding, proposed, inherited, rescaled } = same;
  const failed: Checked[] = [];
  for (const open of [rescaled, inherits && inherited, proposed, !inherits && inherited]) {
    if (!open || failed.some(({ failure }) => failure?.outcome === "timedOut")) continue;
    const checked = await attempt(engine, open, test, options);
    checked.diagnostics.unshift(...binding.diagnostics);
    if (!checked.failure) return checked;
    failed.push(checked);
  }
  const [likeliest = { diagnostics: [] }] = failed;
  if (binding.setup.launches.some(({ global }) => !global) && !isLaunchPlain(failed))
    likeliest.diagnostics.push({ severity: "note", message: GUESSED_LAUNCH });
  return likeliest;
}
