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
import type { Declarations } from "./declarations.ts";
import { converted } from "./numbers.ts";
import { stepExpression, usesStep } from "./step-expression.ts";
import { block, braced, comment, literal, paragraphs } from "./text.ts";

/** So many steps of an expression are worked out here, to check its range or to list its values. */
const MOST_EVALUATED_STEPS = 100_000;

export interface LaunchContext {
  steps: number;
  context: PlanContext;
  declarations: Declarations;
}

type ValueArgument = Extract<PlannedArgument, { kind: "value" }>;

/** Points to the value of an argument that changes with `step`. */
function steppedValue(
  { parameter, argument: { expr = "" }, bytesAt }: ValueArgument,
  layout: Layout,
  scope: Scope,
  { steps, declarations }: LaunchContext,
): string {
  const type = declarations.typeOf(layout);
  const expression = stepExpression(expr, scope, steps);
  if (expression !== undefined) {
    for (let step = 0; step < Math.min(steps, MOST_EVALUATED_STEPS); step++) bytesAt(step);
    bytesAt(steps - 1);
    return type.pointerTo(type.items((_, scalar) => converted(expression, scalar)));
  }
  if (steps > MOST_EVALUATED_STEPS)
    throw badInput(
      `Argument ${parameter.name}: over ${MOST_EVALUATED_STEPS} steps, only + - * / % within 64 bits can be exported.`,
    );
  const fill = (bytes: Uint8Array) => {
    for (let step = 0; step < steps; step++) bytes.set(bytesAt(step), step * layout.size);
  };
  const table = declarations.embed(`steps_of_${parameter.name}`, steps * layout.size, fill, layout);
  return `(const char *)${table} + step * sizeof(${type.element})`;
}

/** The call that sets an argument, and whether each step needs it. */
function settingOf(argument: PlannedArgument, target: string, scope: Scope, launchContext: LaunchContext) {
  const { context, declarations } = launchContext;
  const once = (call: string) => ({ call, isStepped: false });
  switch (argument.kind) {
    case "memory": {
      const address = declarations.addressOf(argument.buffer);
      const { offsetBytes } = argument;
      return once(
        offsetBytes ? `set_buffer_from(${target}, ${address}, ${offsetBytes});` : `set_buffer(${target}, ${address});`,
      );
    }
    case "null":
      return once(`set_argument(${target}, sizeof(cl_mem), &(cl_mem){NULL});`);
    case "local":
      return once(`set_argument(${target}, ${argument.size}, NULL);`);
    case "sampler": {
      const { normalized, addressing, filter } = argument.sampler;
      const modes = `CL_${normalized}, CL_ADDRESS_${addressing}, CL_FILTER_${filter}`.toUpperCase();
      return once(`set_sampler(${target}, ${modes});`);
    }
    case "value": {
      const layout = layoutIn(context, elementType(argument.parameter));
      const type = declarations.typeOf(layout);
      const isStepped = usesStep(argument.argument.expr ?? "", scope);
      const value = isStepped
        ? steppedValue(argument, layout, scope, launchContext)
        : type.pointerTo(type.itemsOf(argument.bytesAt(0)));
      return { call: `set_argument(${target}, sizeof(${type.element}), ${value});`, isStepped };
    }
  }
}

function describeLaunch({ kernel, global, local, offset }: PlannedLaunch): string {
  const sizes = Object.entries({ global, local, offset }).flatMap(([field, list]) =>
    list ? [`.${field} = ${braced(list.map(String))}`] : [],
  );
  return `{.name = ${literal(kernel)}, .dimensions = ${global.length}, ${sizes.join(", ")}},`;
}

/** Defines a function that runs the launches in order, `steps` times. */
export function launchesCode(name: string, launches: PlannedLaunch[], launchContext: LaunchContext): string[] {
  const { steps, context } = launchContext;
  const parts = launches.map(({ args, local }, at) => {
    const address = `&launches[${at}]`;
    const scope = withLocalSize(context.scope, local);
    const settings = args.map((argument, index) => {
      const { call, isStepped } = settingOf(argument, `${address}, ${index}`, scope, launchContext);
      const { expr, localBytes } = argument.argument;
      const formula = expr ?? (typeof localBytes === "string" ? localBytes : undefined);
      const { name } = argument.parameter;
      const note = comment(formula && formula !== name ? `${name} = ${formula}` : name);
      return { line: `${call} ${note}`, isStepped };
    });
    const linesWhere = (wanted: boolean) =>
      settings.flatMap(({ line, isStepped }) => (isStepped === wanted ? line : []));
    return {
      before: [`create_kernel(${address});`, ...linesWhere(false)],
      eachStep: [...linesWhere(true), `run_kernel(${address});`],
      after: `finish_kernel(${address});`,
      isStepped: settings.some(({ isStepped }) => isStepped),
    };
  });
  const step = parts.flatMap(({ eachStep }) => eachStep);
  const isLoop = steps > 1 || parts.some(({ isStepped }) => isStepped);
  return block(
    `static void ${name}(void)`,
    paragraphs([
      block("struct launch launches[] =", launches.map(describeLaunch), "};"),
      ...parts.map(({ before }) => before),
      isLoop ? block(`for (cl_long step = 0; step < ${steps}; step++)`, step) : step,
      parts.length > 1
        ? [
            "double total = 0;",
            ...parts.map(({ after }) => `total += ${after}`),
            'printf("  total: %.4f ms\\n", total);',
          ]
        : parts.map(({ after }) => after),
    ]),
  );
}
