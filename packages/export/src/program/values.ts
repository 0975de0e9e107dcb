import type { Scope } from "@clplay/experiment/expression";
import {
  elementType,
  layoutIn,
  type PlanContext,
  type PlannedArgument,
  type PlannedLaunch,
  withLocalSize,
} from "@clplay/experiment/plan";
import type { Layout } from "@clplay/protocol";
import { badInput } from "@clplay/protocol/errors";
import { type Arithmetic, arithmeticOf, usesStep } from "./arithmetic.ts";
import type { Data } from "./data.ts";

/** So many steps of an expression are worked out here, to check its range or to list its values. */
const MOST_EVALUATED_STEPS = 100_000;

/** An argument's value: the same throughout, a formula of `step` in the program's language, or one for each step. */
export type Value = { layout: Layout } & ({ bytes: Uint8Array } | { formula: string } | { table: Data });

export function argumentValue(
  { parameter, argument: { expr = "" }, bytesAt }: Extract<PlannedArgument, { kind: "value" }>,
  { local }: PlannedLaunch,
  { plan: { steps }, context }: { plan: { steps: number }; context: PlanContext },
  write: (arithmetic: Arithmetic) => string | undefined,
): Value {
  const layout = layoutIn(context, elementType(parameter));
  const scope: Scope = withLocalSize(context.scope, local);
  if (!usesStep(expr, scope)) return { layout, bytes: bytesAt(0) };
  const arithmetic = arithmeticOf(expr, scope, steps);
  const formula = arithmetic && write(arithmetic);
  if (formula !== undefined) {
    for (let step = 0; step < Math.min(steps, MOST_EVALUATED_STEPS); step++) bytesAt(step);
    bytesAt(steps - 1);
    return { layout, formula };
  }
  if (steps > MOST_EVALUATED_STEPS)
    throw badInput(
      `Argument ${parameter.name}: over ${MOST_EVALUATED_STEPS} steps, only + - * / % within 64 bits can be exported.`,
    );
  const fill = (bytes: Uint8Array, first: number) => {
    for (let at = 0; at * layout.size < bytes.length; at++) bytes.set(bytesAt(first + at), at * layout.size);
  };
  return { layout, table: { name: `steps_of_${parameter.name}`, layout, count: steps, fill } };
}

/** A parameter's name, with the expression that its number came from. */
export function describeArgument({ parameter: { name }, argument: { expr, localBytes } }: PlannedArgument): string {
  const formula = expr ?? (typeof localBytes === "string" ? localBytes : undefined);
  return formula && formula !== name ? `${name} = ${formula}` : name;
}
