import type { Check, Diagnostic } from "@clplay/protocol";
import type { Finding, WatchCheck } from "@clplay/source/watch";
import { FLAGS } from "@clplay/source/watch/record";
import { product } from "../data/index.ts";
import type { Judgement } from "./verdict.ts";

/** What a run of rewritten kernels has shown. */
export interface Sighting {
  /** The device's name. */
  on: string;
  lookedFor: readonly WatchCheck[];
  /** Why some of those could not be looked for. */
  skipped: ReadonlyMap<WatchCheck, string>;
  findings: Finding[];
  flags: number;
  /** Set where other guesses went out of bounds, in a way that a fault of the kernel would too. */
  proviso?: string;
  launches: { kernel: string; groups: number[]; watchedGroups: number }[];
  steps: { watched: number; all: number };
}

const shown = (count: number) => count.toLocaleString("en");

export const notWatched = (names: readonly WatchCheck[], cause: string): Check[] =>
  names.map((name) => ({ name, outcome: "skipped", reason: `Not watched: ${cause.replace(/\.?$/, ".")}` }));

/** Nothing, if all was watched. */
export function sampleOf({ launches, steps }: Pick<Sighting, "launches" | "steps">): string | undefined {
  const parts = launches.flatMap(({ kernel, groups, watchedGroups }) => {
    return watchedGroups < product(groups)
      ? `${shown(watchedGroups)} of ${shown(product(groups))} work-groups of ${kernel}, the edges among them`
      : [];
  });
  if (steps.all > 1 && steps.watched < steps.all)
    parts.push(`the first ${shown(Math.max(1, steps.watched))} of ${shown(steps.all)} steps`);
  return parts.length > 0 ? parts.join("; ") : undefined;
}

/** What keeps a check from having seen all that it ran, by flag. */
const GAPS: [flag: number, checks: WatchCheck[], cause: string][] = [
  [FLAGS.unshadowed, ["races"], "some memory lies past the limit of the shadow that races are found with"],
  [FLAGS.excused, ["races"], "accesses after an atomic, in a program with fences or locks, were taken to be in order"],
  [FLAGS.outOfRange, ["races"], "races are followed for 67 million work-items and 16,383 barriers at most"],
  [
    FLAGS.localUnshadowed,
    ["races", "uninitialised"],
    "local memory is too large for the shadow that it is watched with",
  ],
];

const CAVEATS: [flag: number, check: WatchCheck, text: string][] = [
  [
    FLAGS.lostPointer,
    "bounds",
    "Pointers to private or constant memory that were kept in a struct, an array or an integer were not followed.",
  ],
  [FLAGS.cutShort, "bounds", "Loops were ended after many faults, so there may be more."],
];

function checkOf(name: WatchCheck, sighting: Sighting): Check {
  const { on, skipped, findings, flags, launches } = sighting;
  const caveats = CAVEATS.flatMap(([flag, check, text]) => (flags & flag && check === name ? text : []));
  const errors = findings.filter(({ check, diagnostic }) => check === name && diagnostic.severity === "error");
  if (errors.length > 0) {
    const places = errors.length === 1 ? "one place" : `${errors.length} places`;
    return { name, outcome: "failed", reason: [`Found at ${places} on ${on}.`, ...caveats].join(" ") };
  }
  const unseen = launches.find(({ watchedGroups }) => watchedGroups === 0);
  const cause =
    skipped.get(name) ??
    (unseen &&
      (flags & FLAGS.gaveUp
        ? `the work-items of ${unseen.kernel} run too long`
        : `${unseen.kernel} comes after a fault`));
  if (cause) return notWatched([name], cause)[0] as Check;
  const gap = GAPS.find(([flag, checks]) => flags & flag && checks.includes(name));
  if (gap) return { name, outcome: "skipped", reason: `None found on ${on}, but ${gap[2]}.` };
  const sample = sampleOf(sighting);
  const sentences = [
    // Only a Check, which looks for everything, can have a second opinion.
    ...(sighting.lookedFor.includes("arithmetic") ? [`Looked for on ${on}.`] : []),
    ...(sample ? [`Watched on a sample: ${sample}.`] : []),
    ...caveats,
    ...(name === "bounds" && sighting.proviso ? [sighting.proviso] : []),
  ];
  return {
    name,
    outcome: "passed",
    reason: sentences.join(" ") || undefined,
  };
}

export const judgeSighting = (sighting: Sighting): Required<Judgement> => ({
  checks: sighting.lookedFor.map((name) => checkOf(name, sighting)),
  diagnostics: sighting.findings.flatMap(({ diagnostic, note }) => [diagnostic, ...(note ? [note] : [])]),
});

/** A Check vouches for the user's program, whose buffers may be smaller than the proposed ones. */
export function withGuessedSizes(
  judgement: Required<Judgement>,
  names: string[],
  proviso?: string,
): Required<Judgement> {
  const caveat = `Proposed sizes may be larger than yours, so set those of ${names.join(", ")} to be sure.`;
  const checks = judgement.checks.map((check): Check => {
    if (check.name !== "bounds" || check.outcome !== "passed") return check;
    if (proviso) return { ...check, outcome: "skipped" };
    return names.length > 0 ? { ...check, reason: `${check.reason} ${caveat}` } : check;
  });
  return { ...judgement, checks };
}

export const DISOWNED = "The watched run gave another output than the program itself, so it says nothing.";

/** A watched run that computes something else than the user's program says nothing of that program. */
export function disowned({ checks, diagnostics }: Required<Judgement>, difference: string): Required<Judgement> {
  const reason = DISOWNED;
  const hint = `A data race or an uninitialised value can cause that${checks.length > 1 ? "" : ", and Check looks for both"}.`;
  return {
    checks: checks.map(({ name }) => ({ name, outcome: "skipped", reason })),
    diagnostics: [...diagnostics, { severity: "warning", message: `${reason} ${difference}`, hint }],
  };
}

/** What Oclgrind has found, or why it has not. */
export type Opinion = Judgement & { absence?: string };

/** Either can fail a check, and either can make one that the other could not. A line that both fault is listed once. */
export function withOpinion(
  own: Required<Judgement>,
  { checks = [], diagnostics = [], absence }: Opinion,
): Required<Judgement> {
  const joined = (...sentences: (string | undefined)[]) => sentences.filter(Boolean).join(" ");
  const merged = own.checks.map((check): Check => {
    const outcome = checks.find(({ name }) => name === check.name)?.outcome ?? "skipped";
    if (outcome === "skipped") return { ...check, reason: joined(check.reason, absence) };
    if (check.outcome === "skipped" || check.outcome === outcome)
      return {
        ...check,
        outcome,
        reason: joined(
          check.reason,
          `${outcome === "failed" ? "Found" : "Looked for"} by Oclgrind${check.outcome === outcome ? " too" : ""}.`,
        ),
      };
    return outcome === "failed" ? { ...check, outcome, reason: "Found by Oclgrind alone." } : check;
  });
  const isKnown = ({ file, line }: Diagnostic) =>
    own.diagnostics.some((one) => one.severity !== "warning" && one.file === file && one.line === line);
  let isKept = true;
  const fresh = diagnostics.flatMap((diagnostic) => {
    // A note goes with the fault before it.
    if (diagnostic.severity !== "note") isKept = !isKnown(diagnostic);
    return isKept
      ? { ...diagnostic, message: `${diagnostic.message}${diagnostic.severity === "note" ? "" : " (Oclgrind)"}` }
      : [];
  });
  return { checks: merged, diagnostics: [...own.diagnostics, ...fresh] };
}
