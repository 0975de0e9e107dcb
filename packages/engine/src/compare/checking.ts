import { rmSync } from "node:fs";
import { type Allowance, ON_ONE_DEVICE } from "@clplay/experiment/data";
import { doubtOfSizes, overwrittenIn } from "@clplay/experiment/fit";
import { adviceOn, changedIn, type Failure, failureIn, idlenessOf } from "@clplay/experiment/tuning";
import { faultsOf } from "@clplay/experiment/verdict";
import type { Execution } from "@clplay/jobs/run";
import { badInput, entryOf, firstError, type Tolerance } from "@clplay/protocol";
import { builtOrThrow, isBuilt } from "../build/built.ts";
import type { Engine } from "../engine.ts";
import { expecting } from "../run/apart.ts";
import { expectationsOf } from "../run/expectations.ts";
import { type Launchable, withDocument } from "../run/launchable.ts";
import { completedSetup } from "../run/plan.ts";
import { checkSameBuffers, onInputsOf } from "../run/same-inputs.ts";
import { fittedOnce, guessesOf } from "../run/watch/fit.ts";
import { soundnessOf } from "../run/watch/soundness.ts";
import { failureOf } from "../tune/trial-runner.ts";
import { attempt, attemptEach, type Checked, type CheckOptions, type Test } from "./attempt.ts";
import { checkOnUsed, runOnUsed } from "./used-outputs.ts";
import type { BuiltVariant } from "./variants.ts";

/** What keeps a variant from being tried at all is its own failure, which the others outlive. */
async function checking({ build }: BuiltVariant, check: (built: Launchable) => Promise<Checked>): Promise<Checked> {
  const said = [...build.fieldWarnings, ...build.result.diagnostics];
  const unbuilt = (): Failure =>
    build.error ? failureOf(build.error, "buildFailed") : { outcome: "buildFailed", message: firstError(said) };
  if (!isBuilt(build)) return { failure: unbuilt(), diagnostics: said };
  const checked = await check(build).catch((error): Checked => ({ failure: failureOf(error), diagnostics: [] }));
  return { ...checked, diagnostics: [...said, ...checked.diagnostics] };
}

const joined = (checked: Checked, more: Checked): Checked => ({
  ...checked,
  ...more,
  diagnostics: [...checked.diagnostics, ...more.diagnostics],
});

const ownTest = (engine: Engine, options: CheckOptions): Test => ({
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
});

/** For a kernel that its document does not launch. */
async function attemptOnInputs(engine: Engine, inputs: Launchable, own: Launchable, options: CheckOptions) {
  const { buffers, launches } = await completedSetup(inputs, options.signal);
  const same = await onInputsOf(withDocument(inputs, { buffers, launches }), own, {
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
  return attemptEach(engine, checked, false, ownTest(engine, options), options);
}

/** The first is held against its document's `expect`, and must leave something to hold the others against. */
export const checkFirst = (engine: Engine, variant: BuiltVariant, options: CheckOptions) =>
  checking(variant, async (own) => {
    const open = { ...(variant.inputs ? builtOrThrow(variant.inputs) : own), isCompared: true };
    const { built, diagnostics } = await fittedOnce(engine, open, options);
    const test = ownTest(engine, options);
    const checked = variant.inputs
      ? await attemptOnInputs(engine, built, own, options)
      : await attempt(engine, built, test, options);
    checked.diagnostics.unshift(...diagnostics);
    if (checked.failure || !checked.built) return checked;
    const [setup, guesses] = [await completedSetup(built, options.signal), guessesOf(open)];
    checked.diagnostics.push(...doubtOfSizes(setup, guesses));
    const outputs = overwrittenIn(setup, guesses);
    const held = outputs.filter((name) => !options.scratch.includes(name));
    const again = await runOnUsed(engine, checked.built, held, test, options);
    return joined(checked, again);
  });

export interface First extends Required<Pick<Checked, "built" | "execution">>, Pick<Checked, "used"> {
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
    const { name: label } = first;
    const same = await onInputsOf(first.built, own, { ...options, label });
    const { shared, middles, setup } = same.binding;
    const outputsOf = (run: Execution) => changedIn(run).filter((name) => !options.scratch.includes(name));
    const missing = outputsOf(first.execution).filter((name) => !shared.includes(name));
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

    function matching(theirs: Execution): Test {
      const held = theirs.buffers.filter(({ name }) => shared.includes(name) && !options.scratch.includes(name));
      const against = Object.fromEntries(
        held.map((buffer) => [
          buffer.name,
          expecting(buffer, label, allowanceFor(first, buffer.name, options.tolerance)),
        ]),
      );
      const scratch = Object.keys(setup.buffers).filter((name) => !Object.hasOwn(against, name));
      return {
        expected: async () => ({ against }),
        judge(execution) {
          for (const { path } of execution.buffers) rmSync(path, { force: true });
          checkSameBuffers(execution, theirs, same.binding, label);
          const failure = failureIn(execution, { changed: outputsOf(theirs), scratch });
          const [advice] = failure ? adviceOn([failure], "compare") : [];
          return failure && advice
            ? { outcome: failure.outcome, message: `${failure.message} ${advice.message}` }
            : failure;
        },
      };
    }
    let checked = await attemptEach(engine, same, first.hasOwnSizes, matching(first.execution), options);
    const [{ built }, { used }] = [checked, first];
    if (built && !checked.failure && used)
      checked = joined(checked, await checkOnUsed(engine, built, used, matching(used.execution), options));
    if (built && !checked.failure && options.watch !== false)
      checked = joined(checked, await soundnessOf(engine, built, first, options, "Its"));
    return checked;
  });
