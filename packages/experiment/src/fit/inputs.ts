import type { Setup } from "@clplay/protocol";
import { builtinScalar, isFloat } from "../data/index.ts";
import { withBuffer } from "./changes.ts";
import { bufferOf, type Guesses } from "./guesses.ts";
import type { Change, Look } from "./trial.ts";

/** The buffers whose content is a guess, and could be any other. */
function freeBuffers(setup: Setup, guesses: Guesses) {
  const uses = setup.launches.flatMap((_, launch) =>
    guesses.usageOf(launch).uses.map((use) => ({ ...use, launch, buffer: bufferOf(setup, launch, use.object) })),
  );
  const indices = uses.flatMap(({ from, launch }) => from.map((name) => bufferOf(setup, launch, name)));
  return Object.entries(setup.buffers).filter(([name, { type, init, expect }]) => {
    const scalar = builtinScalar(type);
    const isIndex = indices.includes(name) && !(scalar && isFloat(scalar));
    const isUsed = uses.some(({ buffer }) => buffer === name);
    return isUsed && guesses.isContentOpen(name) && !expect && !isIndex && init?.kind !== "constant";
  });
}

/**
 * For a run that has changed nothing. Ramps have no curvature and cancel each other, so the inputs become random. Then
 * the outputs do too, since a kernel that clears a buffer leaves zeros as they were.
 */
export function mendsOfIdling({ setup }: Look, guesses: Guesses): Change[][] {
  const open = freeBuffers(setup, guesses);
  const inputs = open.filter(([, { init }]) => init?.kind !== "zero");
  return [inputs, open].map((buffers) => {
    const names = buffers.map(([name]) => name);
    const message = `With the proposed content, the run gave no new values, so random ones were put in ${names.join(", ")}.`;
    return names.map((name, at) => ({
      key: "inputs",
      apply: (old) => withBuffer(old, name, (spec) => ({ ...spec, init: { kind: "random", seed: at + 1 } })),
      told: { severity: "note", message },
    }));
  });
}
