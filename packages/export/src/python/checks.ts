import { Elements, isWide } from "@clplay/experiment/data";
import { isOwnReference, type Plan, type PlannedBuffer } from "@clplay/experiment/plan";
import { chunksOfData } from "../program/data.ts";
import { describeExpected, expectedOf, tolerancesOf } from "../program/outline.ts";
import { printed } from "../program/text.ts";
import { isRecord } from "./arrays.ts";
import { block, call, literal } from "./text.ts";

const TOLERANCES = {
  abs: { parameter: "atol", test: "error <= atol" },
  rel: { parameter: "rtol", test: "error <= rtol * abs(expected.astype(float))" },
  ulp: { parameter: "ulps", test: "distance(ranks(actual), ranks(expected)) <= ulps" },
};

const BY_FIELD = `def by_field(function):
    """Lets a function of arrays take records too. It then gives a row for each."""
    def on_each(*arrays, **options):
        fields = arrays[0].dtype.names or [...]
        return np.column_stack([function(*(it[field] for it in arrays), **options) for field in fields])
    return on_each`;

/** Passes and fails the very values that data/compare.ts does, with only the tolerances and types that are used. */
function closeness(checked: PlannedBuffer[]): string[] {
  const used = [...new Set(checked.flatMap(tolerancesOf).map(({ kind }) => TOLERANCES[kind]))];
  const equal = "(actual == expected) | (np.isnan(actual) & np.isnan(expected))";
  if (used.length === 0) return block("def is_close(actual, expected)", [`return ${equal}`]);
  const hasLongs = checked.some(({ layout }) => layout.slots.some(({ scalar }) => isWide(scalar)));
  return [
    '@np.errstate(all="ignore")',
    ...block(`def is_close(actual, expected, ${used.map(({ parameter }) => `${parameter}=0`).join(", ")})`, [
      `equal = ${equal}`,
      `error = abs(actual.astype(float) - expected)${hasLongs ? ' if actual.dtype.kind == "f" else distance(actual, expected)' : ""}`,
      ...used.map(({ test }, at) => `allowed ${at > 0 ? "|=" : "="} ${test}`),
      "return equal | (allowed & np.isfinite(error))",
    ]),
  ];
}

/** Whether a match can say anything, as far as that is known before the run. */
function mayBeEvidence(buffer: PlannedBuffer, plan: Plan): boolean {
  const given = expectedOf(buffer);
  if (!given) return !plan.references.has(buffer) || !isOwnReference(plan, buffer);
  for (const bytes of buffer.writable ? chunksOfData(given) : []) {
    const elements = new Elements(buffer.layout, bytes);
    for (let at = 0; at < elements.length; at++) if (!Number.isNaN(elements.get(at))) return true;
  }
  return false;
}

/** `otherDevice` is the variable of the device that the buffer is held against, if it is against one. */
export function checkCall(buffer: PlannedBuffer, plan: Plan, key: string, otherDevice?: string): string {
  return call(
    "check",
    literal(key),
    "results",
    "expected",
    literal(printed(describeExpected(buffer, plan))),
    ...(buffer.fillExpected ? [] : ["inputs=inputs"]),
    ...(otherDevice ? [`counts=${otherDevice} != device`] : mayBeEvidence(buffer, plan) ? [] : ["counts=False"]),
    ...tolerancesOf(buffer).map(({ kind, amount }) => `${TOLERANCES[kind].parameter}=${amount}`),
  );
}

/** Defines `check`, by the rules of `@clplay/experiment/verdict`. */
export function checksCode(checked: PlannedBuffer[]): string[][] {
  if (checked.length === 0) return [];
  const decorator = checked.some(({ layout }) => isRecord(layout)) ? ["@by_field"] : [];
  const tolerance = checked.flatMap(tolerancesOf).length > 0 ? ", **tolerance" : "";
  const isAgainstRun = checked.some(({ fillExpected }) => !fillExpected);
  const isNew = block("def is_new(values, before)", ["return (values != before) & ~np.isnan(values)"]);
  const written = block("if inputs", [
    "counts = counts and (is_new(actual, inputs[name]) | is_new(wanted, inputs[name])).any()",
  ]);
  return [
    decorator.map(() => BY_FIELD),
    [...decorator, ...closeness(checked)],
    isAgainstRun ? [...decorator, ...isNew] : [],
    block(
      `def check(name, results, expected, against, ${isAgainstRun ? "inputs=None, " : ""}counts=True${tolerance})`,
      [
        '"""A match counts as a pass only if it could have failed."""',
        "actual, wanted = results[name], expected[name]",
        `wrong = ~is_close(actual, wanted${tolerance})`,
        ...block("for index in np.unique(wrong.nonzero()[0])[:10]", [
          'print(f"  {name}[{index}]: {actual[index]!s}, expected {wanted[index]!s}")',
        ]),
        ...block("if wrong.any()", [
          'print(f"{name} differs from {against} in {wrong.sum()} of {wrong.size} values.")',
          'return "FAILED"',
        ]),
        ...(isAgainstRun ? written : []),
        `print(f"{name} matches {against}" + ("." if counts else ", but could not have differed."))`,
        'return "PASSED" if counts else "RAN"',
      ],
    ),
  ];
}
