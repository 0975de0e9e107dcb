import type { PlannedArgument, PlannedLaunch } from "@clplay/experiment/plan";
import { survivesAsNumbers } from "../program/data.ts";
import type { Names } from "../program/names.ts";
import type { Outline } from "../program/outline.ts";
import { paragraphs } from "../program/text.ts";
import { argumentValue, describeArgument, type Value } from "../program/values.ts";
import type { Declarations } from "./declarations.ts";
import { identifiers } from "./names.ts";
import { converted, formulaOf } from "./numbers.ts";
import { block, braced, comment, literal } from "./text.ts";

/** The lines that set an argument, by when they run. */
interface Setting {
  before?: string[];
  eachStep?: string[];
  after?: string[];
}

function valueSetting(
  value: Value,
  variable: string,
  set: (size: string, address: string) => string,
  declarations: Declarations,
): Setting {
  const type = declarations.typeOf(value.layout);
  if ("table" in value)
    return {
      before: declarations.allocated(variable, value.table, type.name),
      eachStep: [set(`sizeof(${type.element})`, type.start(variable, "step"))],
      after: [`free(${variable});`],
    };
  const lines = (typeName: string, items: string[]) => [
    `const ${typeName} ${variable}[] = ${braced(items)};`,
    set(`sizeof ${variable}`, variable),
  ];
  if ("formula" in value)
    return {
      eachStep: lines(
        type.name,
        type.items((_, scalar) => converted(value.formula, scalar)),
      ),
    };
  return {
    before: survivesAsNumbers(value.layout, value.bytes)
      ? lines(type.name, type.itemsOf(value.bytes))
      : lines("unsigned char", Array.from(value.bytes, String)),
  };
}

function settingOf(
  argument: PlannedArgument,
  launch: PlannedLaunch,
  target: string,
  { outline, declarations, variables }: { outline: Outline; declarations: Declarations; variables: Names },
): Setting {
  const call = (helper: string, ...more: (string | number)[]) =>
    `${helper}(${[target, ...more].join(", ")}); ${comment(describeArgument(argument))}`;
  switch (argument.kind) {
    case "memory": {
      const address = declarations.addressOf(argument.buffer);
      const { offsetBytes } = argument;
      return { before: [offsetBytes ? call("set_buffer_from", address, offsetBytes) : call("set_buffer", address)] };
    }
    case "null":
      return { before: [call("set_null")] };
    case "local":
      return { before: [call("set_argument", argument.size, "NULL")] };
    case "sampler": {
      const { normalized, addressing, filter } = argument.sampler;
      return {
        before: [call("set_sampler", `CL_${normalized}, CL_ADDRESS_${addressing}, CL_FILTER_${filter}`.toUpperCase())],
      };
    }
    case "value": {
      const variable = variables.for(`value_of_${argument.parameter.name}`);
      const set = (size: string, address: string) => call("set_argument", size, address);
      return valueSetting(argumentValue(argument, launch, outline, formulaOf), variable, set, declarations);
    }
  }
}

function describeLaunch({ kernel, global, local = [0], offset = [0] }: PlannedLaunch): string {
  const sizes = [global, local, offset].map((list) => braced(list.map(String)));
  return `{${literal(kernel)}, ${global.length}, ${sizes.join(", ")}},`;
}

/** Defines a function that runs the launches in order, `steps` times. */
export function launchesCode(
  name: string,
  launches: PlannedLaunch[],
  outline: Outline,
  declarations: Declarations,
): string[] {
  const { steps } = outline.plan;
  const writing = { outline, declarations, variables: identifiers() };
  const parts = launches.map((launch, at) => {
    const address = `&launches[${at}]`;
    const settings = launch.args.map((argument, index) => settingOf(argument, launch, `${address}, ${index}`, writing));
    const linesOf = (time: keyof Setting) => settings.flatMap((setting) => setting[time] ?? []);
    return {
      before: [`create_kernel(${address}, &ranges[${at}]);`, ...linesOf("before")],
      eachStep: [...linesOf("eachStep"), `run_kernel(${address});`],
      after: `finish_kernel(${address});`,
      freeing: linesOf("after"),
      isStepped: settings.some(({ eachStep }) => eachStep),
    };
  });
  const step = parts.flatMap(({ eachStep }) => eachStep);
  const isLoop = steps > 1 || parts.some(({ isStepped }) => isStepped);
  return block(
    `static void ${name}(void)`,
    paragraphs([
      [
        comment("The kernel, its dimensions, and its global size, local size and offset."),
        ...block("static const struct range ranges[] =", launches.map(describeLaunch), "};"),
        `struct launch launches[${launches.length}];`,
      ],
      ...parts.map(({ before }) => before),
      isLoop ? block(`for (cl_long step = 0; step < ${steps}; step++)`, step) : step,
      parts.length > 1
        ? [
            "double total = 0;",
            ...parts.map(({ after }) => `total += ${after}`),
            'printf("  total: %.4f ms\\n", total);',
          ]
        : parts.map(({ after }) => after),
      parts.flatMap(({ freeing }) => freeing),
    ]),
  );
}
