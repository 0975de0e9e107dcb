// Ramps are all alike, straight and never negative, so on them `a + a` passes for `a + b`. Wherever a verdict rests on
// two kernels' agreement, random content takes their place.
import type { BufferSpec, Init, Setup } from "@clplay/protocol";
import { SCALAR_BYTES } from "@clplay/source/tree";
import { builtinScalar, isFloat } from "../data/index.ts";
import { allLaunches, endsLoops, randomBeside } from "../plan/index.ts";
import { withBuffer } from "./changes.ts";
import { bufferOf, type Guesses } from "./guesses.ts";
import type { Change, Look } from "./trial.ts";
import { withUnlikeValues } from "./unlike-values.ts";

type Range = Omit<Extract<Init, { kind: "random" }>, "kind">;

/** They lean to one side, since a sum that cancels is mostly rounding. */
const SIGNED: Range = { min: -1, max: 3 };
const LEAST_WHOLE = -64;
const POSITIVE: Range = { min: 0.0625, max: 4.0625 };
/** An `expect` may be exact. Sums and products of these are, in any order. */
const SIXTEENTHS: Range = { bits: 6 };

const isSigned = (scalar: string) => !scalar.startsWith("u");

/** Whole numbers that the ramp has too, and so no worse as indices. */
function rangeOfRamp({ type, count }: BufferSpec): Range | undefined {
  const scalar = builtinScalar(type);
  if (!scalar || typeof count !== "number" || count < 2) return undefined;
  const magnitudeBits = 8 * SCALAR_BYTES[scalar] - Number(isSigned(scalar));
  if (!isFloat(scalar)) return { min: 0, max: Math.min(count, 2 ** magnitudeBits) - 1 };
  const bits = Math.min(Math.floor(Math.log2(count)), scalar === "half" ? 11 : 24);
  return { min: 0, max: 2 ** bits, bits };
}

/** What the content of a buffer decides, in any launch that takes it. */
function partsPlayedBy(buffer: string, setup: Setup, guesses: Guesses) {
  const passes = allLaunches(setup).flatMap(({ args = [] }, launch) =>
    args.flatMap(({ name = "", buffer: passed }) =>
      passed === buffer ? { name, launch, usage: guesses.usageOf(launch) } : [],
    ),
  );
  const indexed = passes.flatMap(({ name, launch, usage }) =>
    usage.uses
      .filter(({ from }) => from.includes(name))
      .map(({ mode, object }) => ({ mode, target: bufferOf(setup, launch, object) })),
  );
  return {
    // Else work-items would meet at one place, a chain of links would not end, or rows would not follow each other.
    needsOrder:
      indexed.some(({ mode, target }) => mode === "write" || target === buffer) ||
      passes.some((pass) => endsLoops(pass, pass.name)),
    mayBeIndex: indexed.length > 0 || passes.some(({ usage }) => usage.uses.length === 0),
    needsPositives: passes.some(({ name, usage }) => usage.positives?.includes(name)),
    isTested: passes.some(({ name, usage }) => usage.tests.some(({ from }) => from.includes(name))),
  };
}

function proposedAs(kind: Init["kind"], setup: Setup, guesses: Guesses) {
  return Object.entries(guesses.areCompared ? setup.buffers : {}).flatMap(([name, spec]) =>
    spec.init?.kind === kind && guesses.isContentOpen(name)
      ? { name, spec, ...partsPlayedBy(name, setup, guesses) }
      : [],
  );
}

/** Takes a completed setup. */
export function withUnlikeInputs(setup: Setup, guesses: Guesses): Setup {
  const grain = Object.values(setup.buffers).some(({ expect }) => expect) ? SIXTEENTHS : {};
  return proposedAs("ramp", setup, guesses).reduce(
    (changed, { name, spec, ...parts }) => {
      const scalar = builtinScalar(spec.type);
      const floats = { ...(parts.needsPositives ? POSITIVE : SIGNED), ...grain };
      const whole = scalar && isSigned(scalar) && !parts.needsPositives ? { min: LEAST_WHOLE } : {};
      const free = !scalar ? grain : isFloat(scalar) ? floats : whole;
      const range = !parts.needsOrder && (parts.mayBeIndex ? rangeOfRamp(spec) : free);
      const init = range && { ...randomBeside(changed.buffers), ...range };
      return init ? withBuffer(changed, name, (old) => ({ ...old, init })) : changed;
    },
    withUnlikeValues(setup, guesses),
  );
}

/** Small values may give only NaNs, or stay below what a condition asks for. */
export function mendsOfRange({ setup, isIdle, reach }: Look, guesses: Guesses): Change[] {
  const small = proposedAs("random", setup, guesses).flatMap(({ name, spec, mayBeIndex, isTested }) => {
    const range = !mayBeIndex && (isIdle || (isTested && reach?.unreached.length)) && rangeOfRamp(spec);
    return range ? { name, init: { ...spec.init, kind: "random" as const, ...range } } : [];
  });
  const message = `The kernels do more on larger values, so those were put in ${small.map(({ name }) => name).join(", ")}.`;
  return small.map(({ name, init }) => ({
    key: "range",
    apply: (old) => withBuffer(old, name, (spec) => ({ ...spec, init })),
    told: { severity: "note", message },
  }));
}
