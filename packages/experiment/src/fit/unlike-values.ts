// A proposed 1 or 2 tells no kernels apart: `x` passes for `gain * x` and `x / gain`, and `x + x` for `alpha * x`.
import type { Diagnostic, Setup } from "@clplay/protocol";
import { builtinScalar, isFloat } from "../data/index.ts";
import { allLaunches, elementType } from "../plan/index.ts";
import { isSize, roleByName } from "../plan/roles.ts";
import { withArgument } from "./changes.ts";
import { argumentOf, type Guesses } from "./guesses.ts";

/** Sixteenths keep products exact, and these suit a weight or a probability too. */
const FLOATS = [0.75, 0.625, 0.875, 0.6875, 0.8125, 0.5625, 0.9375];
const INTEGERS = [3, 5, 7, 6];

/** The values that one launch's parameter could have in place of its own. */
function othersFor(name: string, launch: number, setup: Setup, guesses: Guesses): number[] | undefined {
  const parameter = guesses.parametersOf(launch).find((other) => other.name === name);
  const scalar = parameter && builtinScalar(elementType(parameter));
  const { value } = argumentOf(setup, launch, name) ?? {};
  const { uses, tests } = guesses.usageOf(launch);
  const goesInto = (places: { from: string[] }[]) => places.some(({ from }) => from.includes(name));
  if (!scalar || !guesses.isOpen(launch, name) || uses.length === 0 || goesInto(uses)) return undefined;
  // Over many steps, a factor below 1 would leave only zeros.
  if (isFloat(scalar)) return (value === 1 || value === 2) && !guesses.subject.hasSteps ? FLOATS : undefined;
  return value === 1 && !roleByName(name) && !goesInto(tests) ? INTEGERS : undefined;
}

const namesIn = (setup: Setup) => [
  ...new Set(setup.launches.flatMap(({ args = [] }) => args.flatMap(({ name }) => name ?? []))),
];

/** Takes a completed setup. A name has one value in all launches, and keeps it where a reference goes by other names. */
export function withUnlikeValues(setup: Setup, guesses: Guesses): Setup {
  const all = allLaunches(setup).map((_, at) => at);
  const references = all.slice(setup.launches.length);
  let count = 0;
  return (guesses.areCompared ? namesIn(setup) : []).reduce((changed, name) => {
    const takers = all.filter((launch) => argumentOf(setup, launch, name));
    if (references.length > 0 && !references.some((launch) => takers.includes(launch))) return changed;
    const [values, ...others] = takers.map((launch) => othersFor(name, launch, setup, guesses));
    if (!values || others.some((own) => own !== values)) return changed;
    return withArgument(changed, { name, value: values[count++ % values.length] }, (launch) => takers.includes(launch));
  }, setup);
}

/** Proposed sizes are round and equal, since many right kernels need that. It hides a missing test, or a width for a height. */
export function doubtOfSizes(setup: Setup, guesses: Guesses): Diagnostic[] {
  const sizes = setup.launches.flatMap(({ args = [] }, launch) =>
    args.flatMap(({ name = "", value }) =>
      guesses.isValueOpen(launch, name) && isSize(roleByName(name)) ? `${name} = ${value}` : [],
    ),
  );
  const message = `The variants were only checked with the proposed ${[...new Set(sizes)].join(", ")}.`;
  const hint = "Sizes that are odd and unequal can show more faults. Set them if your host has such.";
  return sizes.length > 0 ? [{ severity: "note", message, hint }] : [];
}
