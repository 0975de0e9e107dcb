import { mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { type Allowance, ON_ONE_DEVICE } from "@clplay/experiment/data";
import { changedIn, type Failure, failureIn, idlenessOf } from "@clplay/experiment/tuning";
import { faultsOf, partlyWritten } from "@clplay/experiment/verdict";
import type { Execution } from "@clplay/jobs/run";
import { badInput, type Diagnostic, entryOf, firstError, limits, type Tolerance } from "@clplay/protocol";
import { builtOrThrow, isBuilt } from "../build/built.ts";
import type { Engine } from "../engine.ts";
import { expecting } from "../run/apart.ts";
import { type Expectations, expectationsOf } from "../run/expectations.ts";
import { type Launchable, withDocument } from "../run/launchable.ts";
import { completedSetup } from "../run/plan.ts";
import { checkSameBuffers, type OnSameInputs, onInputsOf } from "../run/same-inputs.ts";
import { fittedOnce } from "../run/watch/fit.ts";
import { AS_IT_STANDS, failureOf, type Subject, TrialRunner } from "../tune/trial-runner.ts";
import { type Inside, lookInside } from "./inside.ts";
import type { BuiltVariant, VariantOptions } from "./variants.ts";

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
  diagnostics: Diagnostic[];
}

interface Test {
  expected(built: Launchable): Promise<Pick<Expectations, "against" | "diagnostics">>;
  judge(execution: Execution): Failure | undefined;
}

/** Its bounds are watched first, so that a bad access is never run. */
async function attempt(engine: Engine, open: Launchable, test: Test, options: CheckOptions): Promise<Checked> {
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
      outputs: { changed: [], scratch: [], isOfVariant: true },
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

/** Where a variant leaves its launch open, that of the inputs' own run and a proposal are both tried. */
async function attemptEach(engine: Engine, same: OnSameInputs, inherits: boolean, test: Test, options: CheckOptions) {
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
  if (binding.setup.launches.some(({ global }) => !global))
    likeliest.diagnostics.push({ severity: "note", message: GUESSED_LAUNCH });
  return likeliest;
}

/** What keeps a variant from being tried at all is its own failure, which the others outlive. */
async function checking({ build }: BuiltVariant, check: (built: Launchable) => Promise<Checked>): Promise<Checked> {
  const said = [...build.fieldWarnings, ...build.result.diagnostics];
  const unbuilt = (): Failure =>
    build.error ? failureOf(build.error, "buildFailed") : { outcome: "buildFailed", message: firstError(said) };
  if (!isBuilt(build)) return { failure: unbuilt(), diagnostics: said };
  const checked = await check(build).catch((error): Checked => ({ failure: failureOf(error), diagnostics: [] }));
  return { ...checked, diagnostics: [...said, ...checked.diagnostics] };
}

/** The first is held against its document's `expect`, and must leave something to hold the others against. */
export const checkFirst = (engine: Engine, variant: BuiltVariant, options: CheckOptions) =>
  checking(variant, async (own) => {
    const test: Test = {
      async expected(built) {
        const expected = await expectationsOf(engine, built, options);
        if (expected.error) throw expected.error;
        if (expected.strayWrites?.length) throw badInput("The reference kernel wrote outside a buffer.");
        return expected;
      },
      judge(execution) {
        const [[fault], idle] = [faultsOf(execution), idlenessOf(execution)];
        if (fault) return { outcome: "wrong", message: fault.message };
        return idle ? { outcome: "invalid", message: `It ${idle}, so nothing can be held against it.` } : undefined;
      },
    };
    const { built, diagnostics } = await fittedOnce(
      engine,
      variant.inputs ? builtOrThrow(variant.inputs) : own,
      options,
    );
    const withFitting = (checked: Checked) => ({ ...checked, diagnostics: [...diagnostics, ...checked.diagnostics] });
    if (!variant.inputs) return withFitting(await attempt(engine, built, test, options));

    const { buffers, launches } = await completedSetup(built, options.signal);
    const same = await onInputsOf(withDocument(built, { buffers, launches }), own, {
      ...options,
      label: "the document's run",
    });
    const withChecks = (open: Launchable) =>
      withDocument(open, { buffers: { ...open.project.document.buffers, ...buffers } });
    const checked = {
      ...same,
      proposed: withChecks(same.proposed),
      inherited: same.inherited && withChecks(same.inherited),
      // With no output to match, nothing would show that too few work-items have run.
      rescaled: undefined,
    };
    return withFitting(await attemptEach(engine, checked, false, test, options));
  });

export interface First extends Required<Pick<Checked, "built" | "execution">> {
  name: string;
  /** Whether its sizes are the user's, and so likelier to suit another variant than a proposal is. */
  hasOwnSizes: boolean;
}

function allowanceFor({ execution }: First, name: string, tolerance?: Tolerance): Allowance {
  const { abs, rel, ulp } = entryOf(execution.setup.buffers, name)?.expect ?? {};
  return tolerance ?? ((abs ?? rel ?? ulp) === undefined ? ON_ONE_DEVICE : { abs, rel, ulp });
}

/** A later variant must give each of the first's outputs, and change none of its inputs. */
export const checkAgainst = (engine: Engine, variant: BuiltVariant, first: First, options: CheckOptions) =>
  checking(variant, async (own) => {
    const { name: label, execution: theirs } = first;
    const same = await onInputsOf(first.built, own, { ...options, label });
    const { shared, middles, setup } = same.binding;
    const changed = changedIn(theirs).filter((name) => !options.scratch.includes(name));
    const missing = changed.filter((name) => !shared.includes(name));
    const output = missing.find((name) => !middles.includes(name));
    if (output !== undefined)
      throw badInput(
        `It cannot be checked. It has nothing for ${output}, which ${label} writes. If that is no output, list it in tune.scratch or with --scratch.`,
      );
    if (missing.length > 0)
      same.binding.diagnostics.push({
        severity: "note",
        message: `It has nothing for ${missing.join(", ")}, which ${label} passes between its launches.`,
      });

    const held = theirs.buffers.filter(({ name }) => shared.includes(name) && !options.scratch.includes(name));
    const against = Object.fromEntries(
      held.map((buffer) => [
        buffer.name,
        expecting(buffer, label, allowanceFor(first, buffer.name, options.tolerance)),
      ]),
    );
    const scratch = Object.keys(setup.buffers).filter((name) => !Object.hasOwn(against, name));
    const test: Test = {
      expected: async () => ({ against }),
      judge(execution) {
        for (const { path } of execution.buffers) rmSync(path, { force: true });
        checkSameBuffers(execution, theirs, same.binding, label);
        return failureIn(execution, { changed, scratch, isOfVariant: true });
      },
    };
    return attemptEach(engine, same, first.hasOwnSizes, test, options);
  });
