import type { BufferResult, BufferSpec, Check, Diagnostic, Setup } from "@clplay/protocol";
import { product, type UntimedLaunch } from "../data/index.ts";
import { describeComparison, isEvidence, outcomeOf } from "./comparisons.ts";
import type { Judgement } from "./verdict.ts";

/** What a run left in its buffers. */
export interface Evidence {
  setup: Setup;
  launches: UntimedLaunch[];
  buffers: { name: string; result: BufferResult; isGuarded: boolean }[];
  strayWrites: StrayWrite[];
}

/** A write to the element `index`, which is outside a buffer of `count`. */
export interface StrayWrite {
  buffer: string;
  count: number;
  index: number;
  /** The kernel that was to give the expected values, if it was that one. */
  reference?: string;
}

export const CHECK_HINT = "Check (clplay run --check) finds the line of a bad access.";

/** After a write outside a buffer, the worker's process cannot be trusted. */
export const hasStrayWrite = (evidence?: Pick<Evidence, "strayWrites">) => (evidence?.strayWrites.length ?? 0) > 0;

function describeStrayWrite({ buffer, count, index, reference }: StrayWrite): string {
  const who = reference === undefined ? "A kernel" : `The reference kernel ${reference}`;
  const where = index < 0 ? "before the start" : "past the end";
  return `${who} wrote ${where} of ${buffer}: at ${buffer}[${index}], and it has ${count} elements.`;
}

const strayFaults = (strayWrites: StrayWrite[]): Diagnostic[] =>
  strayWrites.map((write) => ({ severity: "error", message: describeStrayWrite(write), hint: CHECK_HINT }));

/** A launch whose work-items each write several elements hands down a size that is too small for a plain reference. */
function smallReferenceHint({ setup, launches }: Evidence, name: string, count: number): string | undefined {
  const reference = setup.buffers[name]?.expect?.reference?.at(-1);
  const shared = launches.findLast(({ global }, at) =>
    [global, setup.launches[at]?.global].some((sizes) => String(sizes) === String(reference?.global)),
  );
  if (!reference || !shared || product(shared.global) >= count) return undefined;
  return `The reference kernel ${reference.kernel} has the launch's global size, so it ran ${product(shared.global)} work-items for ${count} elements. If it needs more, give it a "global" of its own in the expect of ${name}.`;
}

/** What is wrong with a run whose kernels have finished. */
export const faultsOf = (evidence: Evidence): Diagnostic[] => [
  ...strayFaults(evidence.strayWrites),
  ...evidence.buffers.flatMap(({ name, result }): Diagnostic[] => {
    if (result.check?.ok !== false) return [];
    const hint = smallReferenceHint(evidence, name, result.count);
    return [{ severity: "error", message: describeComparison(name, result, result.check), ...(hint && { hint }) }];
  }),
];

/** A right output often keeps a few values, such as its zeros. The check itself tells of those. */
export const partlyWritten = ({ buffers }: Evidence) =>
  buffers.flatMap(({ name, result, result: { check } }): Diagnostic[] => {
    if (!check?.unchanged || !isEvidence(check)) return [];
    if (check.unchanged < (result.count * result.layout.slots.length) / 4) return [];
    const hint = "They were not written, or only with what was there already. If all should be, check the global size.";
    return [{ severity: "warning", message: describeComparison(name, result, check), hint }];
  });

function guardChecks({ buffers, strayWrites }: Evidence): Check[] {
  if (strayWrites.length > 0)
    return [{ name: "guards", outcome: "failed", reason: strayWrites.map(describeStrayWrite).join(" ") }];
  return buffers.some(({ isGuarded }) => isGuarded) ? [{ name: "guards", outcome: "passed" }] : [];
}

/** Many kernels leave `const` off their inputs, so a buffer that starts with data of its own may be one. */
export const isOutput = ({ init, expect }: BufferSpec = {}) =>
  (expect !== undefined && !(init?.kind === "file" && init.file === expect.file)) ||
  ["zero", "constant"].includes(init?.kind ?? "zero");

function idleOutputs({ buffers, setup }: Evidence): Diagnostic[] {
  const isAllIdle = buffers.every(({ result }) => result.changed === "nothing");
  return buffers.flatMap(({ name, result: { changed, writable, check } }): Diagnostic[] => {
    if (changed === "toNaN") return [{ severity: "warning", message: `Every value that changed in ${name} is NaN.` }];
    if (changed !== "nothing" || !writable || !(isAllIdle || isOutput(setup.buffers[name]))) return [];
    // One that should have held something else is no input.
    const hint = `Nothing was written to it, or only what was there already.${check?.mismatches ? "" : " If it is an input, declare it const."}`;
    return [{ severity: "warning", message: `${name} is unchanged after the run.`, hint }];
  });
}

/** All that a run's own buffers say. Where stray writes are known with their lines, they are not listed again. */
export function judge(evidence: Evidence, areStraysKnown = false): Required<Judgement> {
  const expects = evidence.buffers.flatMap(({ name, result, result: { check } }): Check[] =>
    check
      ? [{ name: "expect", buffer: name, outcome: outcomeOf(check), reason: describeComparison(name, result, check) }]
      : [],
  );
  const doubts = expects.flatMap(({ outcome, reason = "" }): Diagnostic[] =>
    outcome === "skipped" ? [{ severity: "warning", message: reason }] : [],
  );
  return {
    checks: [...guardChecks(evidence), ...expects],
    diagnostics: [
      ...faultsOf(areStraysKnown ? { ...evidence, strayWrites: [] } : evidence),
      ...idleOutputs(evidence),
      ...doubts,
      ...partlyWritten(evidence),
    ],
  };
}
