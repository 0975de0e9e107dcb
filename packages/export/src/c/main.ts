import { isOwnReference, type Plan, type PlannedBuffer } from "@clplay/experiment/plan";
import type { DeviceHint } from "@clplay/protocol";
import { expectedOf, type Outline, otherDevicesOf } from "../program/outline.ts";
import { paragraphs } from "../program/text.ts";
import type { Declarations } from "./declarations.ts";
import { transferOf } from "./inputs.ts";
import { block, comment, label, literal } from "./text.ts";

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
function otherDevices(plan: Plan, declarations: Declarations): string[] {
  const runs = otherDevicesOf(plan).flatMap(({ hint, checked }) =>
    block(`if ((other = device_named(${hintArguments(hint)})))`, [
      "set_up(other);",
      'puts("The run to check against:");',
      "upload_inputs();",
      "run_launches();",
      'check_all_guards("A kernel");',
      ...checked.flatMap((buffer) => keepResult(buffer, declarations, "other == chosen")),
      "tear_down();",
    ]),
  );
  return runs.length > 0 ? ["cl_device_id other;", ...runs] : [];
}

function givenExpectation(buffer: PlannedBuffer, declarations: Declarations): string[] {
  const data = expectedOf(buffer);
  const member = `buffers.${declarations.nameOf(buffer)}.expected`;
  return data ? [...declarations.allocated(member, data), `${member}_change = GIVEN;`] : [];
}

export function mainCode({ plan, context: { device }, data }: Outline, declarations: Declarations): string[] {
  const { buffers, references } = plan;
  const withBuffers = (line: string) => (buffers.length > 0 ? [line] : []);
  const expectations = buffers.flatMap((buffer) => givenExpectation(buffer, declarations));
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
          ...(data.listing.length > 0 ? ["own_path = argv[0];"] : []),
          `cl_device_id chosen = choose_device(argc, argv, device_named(${hintArguments(device)}));`,
        ],
        otherDevices(plan, declarations),
        ["set_up(chosen);", ...expectations],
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
