// A proposed output starts as zeros, and on those `out[i] += x` passes for `out[i] = x`.
import { randomUUID } from "node:crypto";
import { modesOf, withRandomIn } from "@clplay/experiment/fit";
import { setupOf } from "@clplay/experiment/plan";
import type { Engine } from "../engine.ts";
import { type Launchable, withDocument } from "../run/launchable.ts";
import { guessesOf } from "../run/watch/fit.ts";
import { attempt, type Checked, type CheckOptions, type Test, type UsedRun } from "./attempt.ts";

/** The buffers that a worker keeps for the timing stay as they are. */
function attemptWith(engine: Engine, built: Launchable, outputs: string[], test: Test, options: CheckOptions) {
  const used = withDocument(built, withRandomIn(setupOf(built.project.document), outputs));
  return attempt(engine, used, test, { ...options, sweepId: randomUUID() });
}

export async function runOnUsed(
  engine: Engine,
  first: Launchable,
  outputs: string[],
  test: Test,
  options: CheckOptions,
): Promise<Pick<Checked, "used" | "diagnostics">> {
  if (outputs.length === 0) return { diagnostics: [] };
  const { failure, execution } = await attemptWith(engine, first, outputs, test, options);
  if (!failure && execution) return { used: { outputs, execution }, diagnostics: [] };
  const message = `It fails unless ${outputs.join(", ")} starts as zeros, so the others were only checked that way.`;
  return { diagnostics: [{ severity: "warning", message }] };
}

export async function checkOnUsed(
  engine: Engine,
  variant: Launchable,
  { outputs }: UsedRun,
  test: Test,
  options: CheckOptions,
): Promise<Pick<Checked, "failure" | "diagnostics">> {
  const { failure } = await attemptWith(engine, variant, outputs, test, options);
  if (failure?.outcome !== "wrong") return { failure, diagnostics: [] };
  const lead = `It matches only if ${outputs.join(", ")} starts as zeros, which the first does not need`;
  const [setup, guesses] = [setupOf(variant.project.document), guessesOf(variant)];
  // Hosts clear what atomics add to.
  if (outputs.some((name) => modesOf(name, setup, guesses).some((modes) => modes.includes("atomic"))))
    return { diagnostics: [{ severity: "warning", message: `${lead}. Its time leaves out the clearing.` }] };
  const message = `${lead}. If your host clears it, set its input to zero, as --arg ${outputs[0]}=zero does.`;
  return { failure: { ...failure, message }, diagnostics: [] };
}
