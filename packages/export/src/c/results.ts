import { isFloat } from "@clplay/experiment/data";
import type { Plan, PlannedBuffer } from "@clplay/experiment/plan";
import { isOutput } from "@clplay/experiment/verdict";
import type { ScalarName } from "@clplay/protocol";
import { describeBuffer, describeExpected, tolerancesOf } from "../program/outline.ts";
import { paragraphs } from "../program/text.ts";
import type { Declarations } from "./declarations.ts";
import type { HostType, ValuePlace } from "./host-type.ts";
import { transferOf } from "./inputs.ts";
import { realLiteral } from "./numbers.ts";
import { block, label, literal } from "./text.ts";

const SHOWN_VALUES = 16;

const familyOf = (scalar: ScalarName) => (isFloat(scalar) ? scalar : scalar.startsWith("u") ? "unsigned" : "signed");

function printing(place: ValuePlace): string {
  const value = place.in("values");
  const family = familyOf(place.scalar);
  if (family === "signed") return `printf(" %lld", (long long)${value});`;
  if (family === "unsigned") return `printf(" %llu", (unsigned long long)${value});`;
  return `printf(" %g", ${family === "half" ? `from_half(${value})` : value});`;
}

function comparing(place: ValuePlace): string {
  const { scalar, path, component = "-1" } = place;
  const where = `place_of(i, ${label(path && !path.startsWith("[") ? `.${path}` : path)}, ${component})`;
  return `compare_${familyOf(scalar)}(&check, ${place.in("values")}, ${place.in("expected")}, ${where});`;
}

/** A function of a buffer's values and of other such. Its callers have only `void *`, which C++ does not convert. */
const overValues = (head: string, arrays: string[], type: HostType, body: string[]) =>
  block(`static ${head}(${arrays.map((name) => `const void *${name}_memory`).join(", ")})`, [
    ...arrays.map((name) => `const ${type.name} *${name} = (const ${type.name} *)${name}_memory;`),
    ...body,
  ]);

function checking(buffer: PlannedBuffer, plan: Plan, declarations: Declarations): string[] {
  const { name, layout, count, spec } = buffer;
  const type = declarations.typeOf(layout);
  return overValues(`void check_${declarations.nameOf(buffer)}`, ["values", "expected"], type, [
    `struct check check = start_check(${label(name)}, ${label(describeExpected(buffer, plan))});`,
    ...tolerancesOf(buffer).map(({ kind, amount }) => `check.${kind} = ${realLiteral(amount)};`),
    `check.values = ${count * layout.slots.length};`,
    `check.is_writable = ${Number(buffer.writable)};`,
    ...(spec.expect?.device ? block("if (!expected)", ["lack_device(&check);", "return;"]) : []),
    ...type.eachValue(count, comparing),
    `judge(&check, ${declarations.addressOf(buffer)});`,
  ]);
}

function changing(place: ValuePlace): string {
  const [now, before] = ["values", "input"].map((array) =>
    place.scalar === "half" ? `from_half(${place.in(array)})` : place.in(array),
  );
  return isFloat(place.scalar) ? `note_real(&change, ${now}, ${before});` : `if (${now} != ${before}) return VALUES;`;
}

function findingChange(buffer: PlannedBuffer, declarations: Declarations): string[] {
  const type = declarations.typeOf(buffer.layout);
  return overValues(`enum change change_of_${declarations.nameOf(buffer)}`, ["values", "input"], type, [
    "enum change change = NOTHING;",
    ...type.eachValue(buffer.count, changing),
    "return change;",
  ]);
}

function showing(buffer: PlannedBuffer, declarations: Declarations): string[] {
  const { layout, count } = buffer;
  const type = declarations.typeOf(layout);
  const shown = Math.min(count, Math.ceil(SHOWN_VALUES / layout.slots.length));
  return overValues(`void show_${declarations.nameOf(buffer)}`, ["values"], type, [
    `fputs(${label(`${describeBuffer(buffer)}:`)}, stdout);`,
    ...type.eachValue(shown, printing),
    `puts(${literal(shown < count ? " ..." : "")});`,
  ]);
}

/** Defines `check_all_guards`, and `report_results`, which prints and judges every buffer. */
export function resultsCode(plan: Plan, declarations: Declarations): string[] {
  if (plan.buffers.length === 0) return [];
  const isOnlyOutput = plan.buffers.filter(({ writable }) => writable).length === 1;
  const reports = plan.buffers.map((buffer) => {
    const name = declarations.nameOf(buffer);
    return [
      `values = ${transferOf("download", buffer, declarations)};`,
      `show_${name}(values);`,
      ...(buffer.writable || buffer.spec.expect
        ? [`buffers.${name}.change = change_of_${name}(values, buffers.${name}.input);`]
        : []),
      ...(buffer.writable ? [`warn_if_idle(&buffers.${name}, ${Number(isOutput(buffer.spec) || isOnlyOutput)});`] : []),
      ...(buffer.spec.expect ? [`check_${name}(values, buffers.${name}.expected);`] : []),
      "free(values);",
    ];
  });
  return paragraphs([
    ...plan.buffers.flatMap((buffer) => [
      showing(buffer, declarations),
      buffer.writable || buffer.spec.expect ? findingChange(buffer, declarations) : [],
      buffer.spec.expect ? checking(buffer, plan, declarations) : [],
    ]),
    block(
      "static void check_all_guards(const char *who)",
      plan.buffers.map((buffer) => `check_guards(${declarations.addressOf(buffer)}, who);`),
    ),
    block("static void report_results(void)", paragraphs([["void *values;"], ...reports])),
  ]);
}
