import type { PlannedBuffer } from "@clplay/experiment/plan";
import { quoteWord } from "@clplay/source/options";
import { Names } from "../program/names.ts";
import { expectedOf, introductionOf, type Outline, otherDevicesOf } from "../program/outline.ts";
import { paragraphs, printed } from "../program/text.ts";
import { Arrays } from "./arrays.ts";
import { buildCode } from "./build.ts";
import { checkCall, checksCode } from "./checks.ts";
import { helpersFor } from "./helpers.ts";
import { launchesCode, type Writing } from "./launches.ts";
import { memoryCode } from "./memory.ts";
import { block, call, enclosed, literal, longText } from "./text.ts";

const SHOWN_VALUES = 16;

function mainCode({ outline: { plan, context }, arrays, keyOf }: Writing, references: Map<PlannedBuffer, string>) {
  const entry = (buffer: PlannedBuffer) => `[${literal(keyOf(buffer))}]`;
  const checked = plan.buffers.filter(({ spec }) => spec.expect);
  const others = otherDevicesOf(plan).map((other, at) => ({ ...other, variable: `other${at > 0 ? at + 1 : ""}` }));
  const expectations = [
    ...checked.flatMap((buffer) => {
      const [given, reference] = [expectedOf(buffer), references.get(buffer)];
      const values = given
        ? arrays.data(given)
        : reference && `run(${reference}, queue, kernels, inputs)${entry(buffer)}`;
      return values ? `expected${entry(buffer)} = ${values}` : [];
    }),
    ...others.flatMap(({ hint, checked: held, variable }) => [
      `${variable} = ${call("device_named", ...[hint.platform, hint.name].map((text) => (text === undefined ? "None" : literal(text))))}`,
      `there = run(launches, *build(${variable}), inputs)`,
      ...held.map((buffer) => `expected${entry(buffer)} = there${entry(buffer)}`),
    ]),
  ];
  const checks = checked.map((buffer) =>
    checkCall(buffer, plan, keyOf(buffer), others.find((other) => other.checked.includes(buffer))?.variable),
  );
  const verdict =
    checks.length > 1
      ? [`outcomes = ${enclosed("[", checks, "]")}`, 'verdict = min(outcomes, key=["FAILED", "RAN", "PASSED"].index)']
      : checks.map((check) => `verdict = ${check}`);
  return block(
    "def main()",
    paragraphs([
      [
        `device = choose_device(${literal(context.device.name)})`,
        'print(f"Device: {device.name} ({device.platform.name})")',
        "queue, kernels = build(device)",
        ...(plan.buffers.length > 0 ? ["inputs = make_inputs()"] : []),
      ],
      checked.length > 0 ? ["expected = {}", ...expectations] : [],
      plan.buffers.length > 0
        ? [
            "results = run(launches, queue, kernels, inputs)",
            ...block("for name, values in results.items()", [`print(f"{name}:", *values.flat[:${SHOWN_VALUES}])`]),
          ]
        : ["launches(queue, kernels, {})"],
      checks.length > 0 ? [...verdict, "print(verdict)", 'return 1 if verdict == "FAILED" else 0'] : ['print("RAN")'],
    ]),
  );
}

function introduction(outline: Outline): string[] {
  const lines = introductionOf(outline, "PyOpenCL and numpy", [
    `  python3 ${quoteWord(outline.name)}`,
    "",
    "PYOPENCL_CTX=PLATFORM:DEVICE chooses another device.",
    "Exit status: 0 after PASSED or RAN, 1 if a build, a run or a check fails.",
  ]);
  return [`"""${longText(lines.map(printed).join("\n"))}`, '"""'];
}

/** A PyOpenCL script with the same inputs, launches and checks as `clplay run` has for the setup. */
export function pythonScript(outline: Outline): string {
  const { plan } = outline;
  const [keys, functions] = [new Names(printed), new Names()];
  const keysOfBuffers = new Map(plan.buffers.map((buffer) => [buffer, keys.for(buffer.name)]));
  const arrays = new Arrays(outline.data);
  const writing = { outline, arrays, keyOf: (buffer: PlannedBuffer) => keysOfBuffers.get(buffer) ?? "" };
  const references = new Map(
    [...plan.references.keys()].map((buffer) => [buffer, functions.for(`reference_${buffer.name}`)]),
  );
  const memory = plan.buffers.length > 0 ? memoryCode(writing) : undefined;
  const launches = [
    launchesCode("launches", plan.launches, writing),
    ...[...references].map(([buffer, name]) => launchesCode(name, plan.references.get(buffer) ?? [], writing)),
  ];
  const { sources, build } = buildCode(outline, arrays);
  const [inputs = [], run = []] = memory?.functions ?? [];
  // What is particular to the document comes first.
  const own = [inputs, ...launches, mainCode(writing, references), build];
  const common = [run, ...checksCode(plan.buffers.filter(({ spec }) => spec.expect))];
  const ending = block('if __name__ == "__main__"', ["sys.exit(main())"]);
  const { helpers, imports } = helpersFor([...own, ...common, ending].flat());
  const head = paragraphs([
    introduction(outline),
    imports,
    ["import numpy as np", "import pyopencl as cl"],
    sources,
    arrays.declarations,
    memory?.images ?? [],
  ]);
  return `${paragraphs([head, ...own, ...common, ...helpers, ending], ["", ""]).join("\n")}\n`;
}
