import type { RunResult } from "@clplay/protocol";
import { isAsked } from "./verdict.ts";

const LOOKED_FOR: Record<string, string> = {
  bounds: "accesses out of bounds",
  races: "data races",
  uninitialised: "uninitialised reads",
  divergence: "barrier divergence",
  alignment: "unaligned accesses",
  arithmetic: "faulty arithmetic",
};

const anyOf = (items: string[]) => items.join(", ").replace(/, (?!.*, )/, " or ");

/** What a verdict rests on and what it leaves out, in sentences. Faults and warnings are among the diagnostics. */
export function describeEvidence({ verdict, checks, diagnostics, launches, notRun = [] }: RunResult): string[] {
  const clean = checks.flatMap(({ name, outcome }) => (outcome === "passed" ? (LOOKED_FOR[name] ?? []) : []));
  // What could not be looked for may be what has brought the run down.
  const isUnexplained = !checks.some(({ outcome }) => outcome === "failed");
  const reasons = checks.flatMap(({ name, outcome, reason }) => {
    const isShown =
      verdict === "failed" ? outcome === "skipped" && isUnexplained && name in LOOKED_FOR : outcome !== "failed";
    if (!isShown || !reason || diagnostics.some(({ message }) => message.includes(reason))) return [];
    return name in LOOKED_FOR ? reason.split(/(?<=\.) (?=Looked|Watched|Oclgrind|Proposed|It stays)/) : reason;
  });
  const ran = [...new Set(launches.map(({ kernel }) => kernel))];
  return [
    ...(clean.length > 0 && verdict !== "failed" ? [`Found no ${anyOf(clean)}.`] : []),
    ...new Set(reasons),
    ...(verdict === "unchecked" && !checks.some(isAsked) ? ["Nothing checked the values."] : []),
    ...(notRun.length > 0 ? [`Kernels run: ${ran.join(", ")}. Not run: ${notRun.join(", ")}.`] : []),
  ];
}
