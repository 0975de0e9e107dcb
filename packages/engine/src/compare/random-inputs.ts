// Proposed ramps are all alike, straight and never negative, so on them `a + a` passes for `a + b`.
import { randomUUID } from "node:crypto";
import { randomInits } from "@clplay/experiment/fit";
import type { Failure } from "@clplay/experiment/tuning";
import type { Diagnostic, Init } from "@clplay/protocol";
import type { Engine } from "../engine.ts";
import { type Launchable, withDocument } from "../run/launchable.ts";
import { attempt, type CheckOptions, type RandomRun, type Test } from "./attempt.ts";

/** A document's expected values are for its own inputs, and so are the buffers that a worker keeps for the timing. */
function attemptWith(engine: Engine, built: Launchable, inits: Map<string, Init>, test: Test, options: CheckOptions) {
  const buffers = Object.entries(built.project.document.buffers ?? {}).map(
    ([name, { expect: _, ...spec }]) => [name, { ...spec, init: inits.get(name) ?? spec.init }] as const,
  );
  const refilled = withDocument(built, { buffers: Object.fromEntries(buffers) });
  return attempt(engine, refilled, test, { ...options, sweepId: randomUUID() });
}

const listed = (names: Iterable<string>) => [...names].join(", ");

/** With negative values too, unless the first cannot take those. */
export async function runOnRandom(
  engine: Engine,
  first: Launchable,
  ramps: string[],
  test: Test,
  options: CheckOptions,
) {
  const warnings: Diagnostic[] = [];
  if (ramps.length === 0) return { warnings };
  for (const isSigned of [true, false]) {
    const inits = randomInits(first.project.document.buffers ?? {}, ramps, isSigned);
    const { failure, execution } = await attemptWith(engine, first, inits, test, options);
    if (!failure && execution) return { random: { inits, execution }, warnings };
    if (failure?.outcome === "timedOut") break;
  }
  warnings.push({
    severity: "warning",
    message: `It gives no result on random content, so the others were only checked with ramps in ${listed(ramps)}.`,
    hint: "Ramps are alike, and hide many faults. Give inputs of your own.",
  });
  return { warnings };
}

export async function checkOnRandom(
  engine: Engine,
  variant: Launchable,
  { inits }: RandomRun,
  test: Test,
  options: CheckOptions,
): Promise<Failure | undefined> {
  const { failure } = await attemptWith(engine, variant, inits, test, options);
  return (
    failure && {
      ...failure,
      message: `It matches on the proposed ramps, but not with random content in ${listed(inits.keys())}. ${failure.message}`,
    }
  );
}
