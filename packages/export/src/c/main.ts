import { bytesOf, isOwnReference, type Plan, type PlannedBuffer } from "@clplay/experiment/plan";
import type { Device, DeviceHint } from "@clplay/protocol";
import type { Declarations } from "./declarations.ts";
import { transferOf } from "./inputs.ts";
import { block, comment, label, literal, paragraphs } from "./text.ts";

const hintArguments = ({ platform, name }: DeviceHint) =>
  [platform, name].map((text) => (text === undefined ? "NULL" : literal(text))).join(", ");

/** `isItself` is a condition in C. */
function keepResult(buffer: PlannedBuffer, declarations: Declarations, isItself: string): string[] {
  const name = declarations.nameOf(buffer);
  const change = `change_of_${name}(buffers.${name}.expected, buffers.${name}.input)`;
  return [
    `buffers.${name}.expected = ${transferOf("download", buffer, declarations)};`,
    `buffers.${name}.expected_change = ${isItself} ? ITSELF : ${change};`,
  ];
}

/** Does the whole run on each device that some buffers are checked against. */
function otherDevices({ buffers }: Plan, declarations: Declarations): string[] {
  const byDevice = new Map<string, PlannedBuffer[]>();
  for (const buffer of buffers) {
    const hint = buffer.spec.expect?.device && hintArguments(buffer.spec.expect.device);
    if (hint) byDevice.set(hint, [...(byDevice.get(hint) ?? []), buffer]);
  }
  if (byDevice.size === 0) return [];
  const runs = [...byDevice].flatMap(([hint, checked]) =>
    block(`if ((other = device_named(${hint})))`, [
      "set_up(other);",
      'puts("The run to check against:");',
      "upload_inputs();",
      "run_launches();",
      'check_all_guards("A kernel");',
      ...checked.flatMap((buffer) => keepResult(buffer, declarations, "other == chosen")),
      "tear_down();",
    ]),
  );
  return ["cl_device_id other;", ...runs];
}

function embeddedExpectation(buffer: PlannedBuffer, declarations: Declarations): string[] {
  const { fillExpected, layout } = buffer;
  if (!fillExpected) return [];
  const name = declarations.nameOf(buffer);
  const array = declarations.embed(`expected_${name}`, bytesOf(buffer), (bytes) => fillExpected(bytes, 0), layout);
  return [`buffers.${name}.expected = copy_of(${array}, sizeof ${array});`, `buffers.${name}.expected_change = GIVEN;`];
}

export function mainCode(plan: Plan, device: Device, declarations: Declarations): string[] {
  const { buffers, references } = plan;
  const withBuffers = (line: string) => (buffers.length > 0 ? [line] : []);
  const referenceRuns = [...references.keys()].map((buffer) => [
    `puts(${label(`The reference for ${buffer.name}:`)});`,
    "upload_inputs();",
    `reference_${declarations.nameOf(buffer)}();`,
    'check_all_guards("The reference kernel");',
    ...keepResult(buffer, declarations, String(Number(isOwnReference(plan, buffer)))),
  ]);
  const checked = buffers.filter(({ spec }) => spec.expect);
  return paragraphs([
    block("static void set_up(cl_device_id chosen)", [
      "open_device(chosen);",
      "build_program();",
      ...withBuffers("create_buffers();"),
    ]),
    block("static void tear_down(void)", [
      ...withBuffers("release_buffers();"),
      "clReleaseProgram(program);",
      "clReleaseCommandQueue(queue);",
      "clReleaseContext(context);",
    ]),
    block(
      "int main(int argc, char **argv)",
      paragraphs([
        [
          comment("Lines come out as they are printed, in order with those of kernels."),
          "setvbuf(stdout, NULL, _IOLBF, BUFSIZ);",
          `cl_device_id chosen = choose_device(argc, argv, device_named(${hintArguments(device)}));`,
        ],
        otherDevices(plan, declarations),
        ["set_up(chosen);", ...buffers.flatMap((buffer) => embeddedExpectation(buffer, declarations))],
        ...referenceRuns,
        [
          'puts("The run:");',
          ...withBuffers("upload_inputs();"),
          "run_launches();",
          ...withBuffers('check_all_guards("A kernel");'),
          ...withBuffers("report_results();"),
        ],
        [
          ...checked.map((buffer) => `free(buffers.${declarations.nameOf(buffer)}.expected);`),
          "tear_down();",
          "return print_verdict(&tally);",
        ],
      ]),
    ),
  ]);
}
