import { isFloat } from "@clplay/experiment/data";
import type { Plan, PlannedBuffer } from "@clplay/experiment/plan";
import { describeHint, type ScalarName } from "@clplay/protocol";
import { baseName } from "@clplay/protocol/paths";
import type { Declarations } from "./declarations.ts";
import type { ValuePlace } from "./host-type.ts";
import { describeBuffer, transferOf } from "./inputs.ts";
import { realLiteral } from "./numbers.ts";
import { block, label, literal, paragraphs } from "./text.ts";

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
  const where = `(struct place){i, ${label(path && !path.startsWith("[") ? `.${path}` : path)}, ${component}}`;
  return `compare_${familyOf(scalar)}(&check, ${place.in("values")}, ${place.in("expected")}, ${where});`;
}

/** What a buffer is held against, in the words of `clplay run`. */
function describeExpected(buffer: PlannedBuffer, { references }: Plan): string {
  const { file, device } = buffer.spec.expect ?? {};
  const kernel = references.get(buffer)?.at(-1)?.kernel;
  if (device) return describeHint(device);
  return kernel ? `the kernel ${kernel}` : file ? baseName(file) : "the expected values";
}

function checking(buffer: PlannedBuffer, plan: Plan, declarations: Declarations): string[] {
  const { name, layout, count, spec } = buffer;
  const type = declarations.typeOf(layout);
  const tolerances = (["abs", "rel", "ulp"] as const).flatMap((kind) =>
    spec.expect?.[kind] ? [`, .${kind} = ${realLiteral(spec.expect[kind])}`] : [],
  );
  const against = label(describeExpected(buffer, plan));
  return block(
    `static int check_${declarations.nameOf(buffer)}(const ${type.name} *values, const ${type.name} *expected)`,
    [
      `struct check check = {.name = ${label(name)}, .against = ${against}${tolerances.join("")}};`,
      ...(spec.expect?.device ? ["if (!expected) return unchecked(&check);"] : []),
      ...type.eachValue(count, comparing),
      "return verdict(&check);",
    ],
  );
}

function showing(buffer: PlannedBuffer, declarations: Declarations): string[] {
  const { layout, count } = buffer;
  const type = declarations.typeOf(layout);
  const shown = Math.min(count, Math.ceil(SHOWN_VALUES / layout.slots.length));
  return block(`static void show_${declarations.nameOf(buffer)}(const ${type.name} *values)`, [
    `fputs(${label(`${describeBuffer(buffer)}:`)}, stdout);`,
    ...type.eachValue(shown, printing),
    `puts(${literal(shown < count ? " ..." : "")});`,
  ]);
}

/** Defines `report_results`, which prints every buffer and says whether all meet their expectations. */
export function resultsCode(plan: Plan, declarations: Declarations): string[] {
  if (plan.buffers.length === 0) return [];
  const reports = plan.buffers.map((buffer) => {
    const name = declarations.nameOf(buffer);
    return [
      `values = ${transferOf("download", buffer, declarations)};`,
      `show_${name}(values);`,
      ...(buffer.spec.expect ? [`ok &= check_${name}(values, buffers.${name}.expected);`] : []),
      "free(values);",
    ];
  });
  return paragraphs([
    ...plan.buffers.flatMap((buffer) => [
      showing(buffer, declarations),
      buffer.spec.expect ? checking(buffer, plan, declarations) : [],
    ]),
    block(
      "static int report_results(void)",
      paragraphs([["int ok = 1;", "void *values;"], ...reports, ["return ok;"]]),
    ),
  ]);
}
