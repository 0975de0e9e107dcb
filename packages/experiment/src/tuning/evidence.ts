import { type Diagnostic, referenceWithin, type Setup, type Size, type Trial } from "@clplay/protocol";
import { isFloat } from "../data/index.ts";
import { namesIn, type Scope } from "../expression/index.ts";
import { describeComparison, type Evidence, faultsOf, hasStrayWrite, isEvidence } from "../verdict/index.ts";

export type Failure = Pick<Trial, "outcome" | "message" | "obstacle">;

/** What a sweep knows of its buffers before a trial. */
export interface Outputs {
  /** Those that the starting configuration changed. */
  changed: string[];
  /** Those that the user lets differ from one configuration to the next. */
  scratch: string[];
}

export const changedIn = ({ buffers }: Evidence) =>
  buffers.flatMap(({ name, result }) => (result.changed === "nothing" ? [] : name));

const matchedIn = ({ buffers }: Evidence) =>
  buffers.flatMap(({ name, result }) => (result.changed === "values" && isEvidence(result.check) ? name : []));

/**
 * The buffers that a comparison vouches for: outputs that matched, and those that carry one launch's result to a later
 * one which gives such an output, as a reduction's partial sums do. An untouched input vouches for nothing.
 */
function vouchedFor(evidence: Evidence): Set<string> {
  const { setup } = evidence;
  const names = new Set(matchedIn(evidence));
  const taken = setup.launches.map(({ args = [] }) => args.flatMap(({ buffer }) => buffer ?? []));
  for (const [at, own] of [...taken.entries()].reverse()) {
    if (!own.some((name) => names.has(name))) continue;
    for (const name of taken.slice(0, at).flat()) if (own.includes(name)) names.add(name);
  }
  return names;
}

/** What to say if this configuration wins: the buffers that it changed, and that were held against nothing. */
export function caveatsOf(evidence: Evidence, { scratch }: Outputs): Diagnostic[] {
  const matched = matchedIn(evidence);
  return changedIn(evidence).flatMap((name): Diagnostic[] => {
    if (matched.includes(name)) return [];
    const lead = `The winner's ${name} was not checked`;
    if (scratch.includes(name)) return [{ severity: "note", message: `${lead}, as it is in tune.scratch.` }];
    const hint = `Give ${name} an expect or, if it is no output, list it in tune.scratch.`;
    return [{ severity: "warning", message: `${lead}, only what a later launch made of it.`, hint }];
  });
}

/** A sweep runs a reference once, with the starting defines. A run with the winner's would give it another size. */
export function shiftingReferences({ buffers }: Setup, swept: string[], scope: Scope): Diagnostic[] {
  const sweptIn = (sizes: Size[]) => swept.filter((name) => namesIn(sizes.join(" "), scope).has(name));
  return Object.entries(buffers).flatMap(([buffer, { count = 1, shape = [], expect }]) =>
    (referenceWithin(expect) ?? []).flatMap(({ kernel, global = [] }): Diagnostic[] => {
      const names = sweptIn(global).filter((name) => !sweptIn([count, ...shape]).includes(name));
      if (names.length === 0) return [];
      const message = `The reference kernel ${kernel} has the global size ${global.join(", ")}. The sweep runs it with the starting ${names.join(" and ")}, but a run of the winner will not, and may fail.`;
      const hint = `If it does not follow that itself, give it a "global" of its own in the expect of ${buffer}.`;
      return [{ severity: "warning", message, hint }];
    }),
  );
}

/** Why a run gives nothing that another could be held against. */
export function idlenessOf(evidence: Evidence): string | undefined {
  if (evidence.buffers.some(({ result }) => result.changed === "values")) return undefined;
  return changedIn(evidence).length > 0 ? "writes only NaNs" : "changes no buffer";
}

/** Why a configuration whose kernels have finished cannot win: it is wrong, or an output was not compared. */
export function failureIn(evidence: Evidence, { changed, scratch }: Outputs): Failure | undefined {
  const { buffers, setup } = evidence;
  const comparable = buffers.filter(({ result }) => result.check?.inconclusive !== "sizes");
  const [fault] = faultsOf({ ...evidence, buffers: comparable });
  if (fault) {
    const differing = comparable.find(({ result }) => result.check?.ok === false);
    const isOfStart = differing && !hasStrayWrite(evidence) && !setup.buffers[differing.name]?.expect;
    const wrong: Failure = { outcome: "wrong", message: fault.message };
    if (!isOfStart) return wrong;
    const hasFloats = differing.result.layout.slots.some(({ scalar }) => isFloat(scalar));
    return { ...wrong, obstacle: { buffer: differing.name, ...(hasFloats && { cure: "tolerance" }) } };
  }
  const vouched = vouchedFor(evidence);
  const outputs = [...changed, ...changedIn(evidence)].filter((name) => !scratch.includes(name));
  const open = buffers.find(({ name }) => outputs.includes(name) && !vouched.has(name));
  const unchecked = (why: string): Failure => ({ outcome: "invalid", message: `It cannot be checked. ${why}` });
  if (!open) return vouched.size > 0 ? undefined : unchecked("It changes no buffer that is compared.");
  const { name, result } = open;
  const why = result.check?.inconclusive
    ? describeComparison(name, result, result.check)
    : `Nothing says what ${name} should hold.`;
  return { ...unchecked(why), ...(!setup.buffers[name]?.expect && { obstacle: { buffer: name, cure: "expect" } }) };
}
