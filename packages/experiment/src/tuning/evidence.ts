import type { Trial } from "@clplay/protocol";
import { describeComparison, type Evidence, faultsOf, isEvidence } from "../verdict/index.ts";

export type Failure = Pick<Trial, "outcome" | "message">;

/** What a sweep knows of its buffers before a trial. */
export interface Outputs {
  /** Those that the starting configuration changed. */
  changed: string[];
  /** Those that the user lets differ from one configuration to the next. */
  scratch: string[];
}

export const changedIn = ({ buffers }: Evidence) =>
  buffers.flatMap(({ name, result }) => (result.changed === "nothing" ? [] : name));

/**
 * The buffers that a comparison vouches for: outputs that matched, and those that carry one launch's result to a later
 * one which gives such an output, as a reduction's partial sums do. An untouched input vouches for nothing.
 */
export function vouchedFor({ buffers, setup }: Evidence): Set<string> {
  const matched = buffers.filter(({ result }) => result.changed === "values" && isEvidence(result.check));
  const names = new Set(matched.map(({ name }) => name));
  const taken = setup.launches.map(({ args = [] }) => args.flatMap(({ buffer }) => buffer ?? []));
  for (const [at, own] of [...taken.entries()].reverse()) {
    if (!own.some((name) => names.has(name))) continue;
    for (const name of taken.slice(0, at).flat()) if (own.includes(name)) names.add(name);
  }
  return names;
}

/** Why a configuration whose kernels have finished cannot win: it is wrong, or an output was not compared. */
export function failureIn(evidence: Evidence, { changed, scratch }: Outputs): Failure | undefined {
  const { buffers, setup } = evidence;
  const comparable = buffers.filter(({ result }) => result.check?.inconclusive !== "sizes");
  const [fault] = faultsOf({ ...evidence, buffers: comparable });
  if (fault) return { outcome: "wrong", message: fault.message };
  const vouched = vouchedFor(evidence);
  const outputs = [...changed, ...changedIn(evidence)].filter((name) => !scratch.includes(name));
  const open = buffers.find(({ name }) => outputs.includes(name) && !vouched.has(name));
  const unchecked = (why: string): Failure => ({ outcome: "invalid", message: `It cannot be checked. ${why}` });
  if (!open) return vouched.size > 0 ? undefined : unchecked("It changes no buffer that is compared.");
  const { name, result } = open;
  const why = result.check?.inconclusive
    ? describeComparison(name, result, result.check)
    : `Nothing says what ${name} should hold.`;
  const fix = ` Give ${name} an expect or, if it is no output, list it in tune.scratch.`;
  return unchecked(setup.buffers[name]?.expect ? why : why + fix);
}
