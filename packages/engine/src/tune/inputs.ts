import { proposedRamps, randomInits, shareReached } from "@clplay/experiment/fit";
import type { Diagnostic, Setup } from "@clplay/protocol";
import type { Engine } from "../engine.ts";
import { type Launchable, withDocument } from "../run/launchable.ts";
import { guessesOf } from "../run/watch/fit.ts";
import { type WatchOptions, watch } from "../run/watch/watch.ts";

/**
 * Proposed ramps are all alike, so on them a define that chooses `a + a` passes for one that chooses `a + b`. They give
 * way to random content, where a watched run shows that the kernels do their work on that.
 */
export async function withUnlikeInputs(
  engine: Engine,
  start: Launchable,
  setup: Setup,
  { signal, timeoutSeconds, watch: isWatched = true }: WatchOptions & { watch?: boolean },
): Promise<{ setup: Setup; diagnostics: Diagnostic[] }> {
  const hasExpected = Object.values(setup.buffers).some(({ expect }) => expect && !expect.reference);
  const hasDefines = Object.keys(start.project.document.tune?.defines ?? {}).length > 0;
  const ramps = hasDefines && !hasExpected ? proposedRamps(setup, guessesOf(start)) : [];
  if (ramps.length === 0) return { setup, diagnostics: [] };
  const inits = randomInits(setup.buffers, ramps, false);
  const buffers = Object.entries(setup.buffers).map(([name, spec]) => [
    name,
    { ...spec, init: inits.get(name) ?? spec.init },
  ]);
  const random = { ...setup, buffers: Object.fromEntries(buffers) };
  const seen =
    isWatched && (await watch(engine, withDocument(start, random), { signal, timeoutSeconds, isFitting: true }));
  const look = seen && "look" in seen ? seen.look : undefined;
  if (look && look.strays.length === 0 && !look.isIdle && shareReached(look) >= 0.5)
    return { setup: random, diagnostics: [] };
  const message = `It was checked with ramps in ${ramps.join(", ")}, which hide a configuration that takes one input for another.`;
  return {
    setup,
    diagnostics: ramps.length > 1 ? [{ severity: "note", message, hint: "Give inputs of your own." }] : [],
  };
}
