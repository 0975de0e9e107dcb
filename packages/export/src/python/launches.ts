import type { PlannedArgument, PlannedBuffer, PlannedLaunch } from "@clplay/experiment/plan";
import { type Arithmetic, spaced } from "../program/arithmetic.ts";
import { Names } from "../program/names.ts";
import type { Outline } from "../program/outline.ts";
import { argumentValue, describeArgument } from "../program/values.ts";
import type { Arrays } from "./arrays.ts";
import { block, call, comment, indented, literal, tuple } from "./text.ts";

export interface Writing {
  outline: Outline;
  arrays: Arrays;
  /** A buffer's key in the script's dictionaries. */
  keyOf(buffer: PlannedBuffer): string;
}

/** Python's division rounds down and C's towards 0, so they agree only where nothing can be negative. */
function formulaOf({ tokens }: Arithmetic): string | undefined {
  const words = tokens.map(String);
  if (words.some((word) => "/%".includes(word)) && words.some((word) => word.startsWith("-"))) return undefined;
  return spaced(words.map((word) => (word === "/" ? "//" : word)));
}

/** Defines a function that runs the launches in order, `steps` times. */
export function launchesCode(name: string, launches: PlannedLaunch[], { outline, arrays, keyOf }: Writing): string[] {
  const variables = new Names();
  const made = new Map<string, string>();
  let isStepped = false;

  /** For what must live as long as the kernels run, or is made only once. */
  function kept(wantedName: string, expression: string): string {
    made.set(expression, made.get(expression) ?? variables.for(wantedName));
    return made.get(expression) ?? "";
  }

  function passed(argument: PlannedArgument, launch: PlannedLaunch): string {
    switch (argument.kind) {
      case "memory": {
        const whole = `memory[${literal(keyOf(argument.buffer))}]`;
        const { offsetBytes, parameter } = argument;
        return offsetBytes ? kept(`part_${parameter.name}`, call("from_offset", whole, offsetBytes)) : whole;
      }
      case "null":
        return "None";
      case "local":
        return `cl.LocalMemory(${argument.size})`;
      case "sampler": {
        const { normalized, addressing, filter } = argument.sampler;
        const modes = [`cl.addressing_mode.${addressing.toUpperCase()}`, `cl.filter_mode.${filter.toUpperCase()}`];
        return kept("sampler", call("cl.Sampler", "queue.context", normalized ? "True" : "False", ...modes));
      }
      case "value": {
        const value = argumentValue(argument, launch, outline, formulaOf);
        isStepped ||= !("bytes" in value);
        if ("table" in value) return `${kept(value.table.name, arrays.data(value.table))}[step : step + 1]`;
        return arrays.argument(value.layout, "bytes" in value ? value.bytes : value.formula);
      }
    }
  }

  const step = launches.flatMap((launch) => {
    const { kernel, global, local, offset, args } = launch;
    return [
      `kernels[${literal(kernel)}](`,
      ...indented([
        `queue, ${tuple(global)}, ${local ? tuple(local) : "None"},`,
        ...args.map((argument) => {
          const isPlain = argument.kind === "memory" && keyOf(argument.buffer) === argument.parameter.name;
          return `${passed(argument, launch)},${isPlain ? "" : `  ${comment(describeArgument(argument))}`}`;
        }),
        ...(offset ? [`global_offset=${tuple(offset)},`] : []),
      ]),
      ")",
    ];
  });
  const { steps } = outline.plan;
  return block(`def ${name}(queue, kernels, memory)`, [
    ...[...made].map(([expression, variable]) => `${variable} = ${expression}`),
    ...(steps > 1 || isStepped ? block(`for step in range(${steps})`, step) : step),
    "queue.finish()",
  ]);
}
