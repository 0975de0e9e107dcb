import type { Diagnostic } from "@clplay/protocol";
import type { Failure } from "./evidence.ts";

/** What each interface calls the same three settings. */
const TERMS = {
  tune: {
    tolerance: "with clplay tune --rel or --abs, or in an expect",
    expect: "an expect",
    scratch: "in tune.scratch",
  },
  compare: {
    tolerance: "with clplay compare --rel or --abs, or in an expect",
    expect: "an expect",
    scratch: "in tune.scratch or with --scratch",
  },
  page: {
    tolerance: "in an expectation under Arguments",
    expect: "an expectation under Arguments",
    scratch: "under Scratch",
  },
};

/** How the user lets a buffer pass. Many configurations fail in one way, and that is told once. */
export function adviceOn(failures: Pick<Failure, "obstacle">[], where: keyof typeof TERMS): Diagnostic[] {
  const { tolerance, expect, scratch } = TERMS[where];
  const messages = failures.flatMap(({ obstacle }) => {
    if (!obstacle) return [];
    const { buffer, cure } = obstacle;
    if (cure === "expect") return `Give ${buffer} ${expect} or, if it is no output, list it ${scratch}.`;
    const rounding = cure ? `If ${buffer} differs only by rounding, set a tolerance ${tolerance}. ` : "";
    return `${rounding}If ${buffer} is no output, list it ${scratch}.`;
  });
  return [...new Set(messages)].map((message) => ({ severity: "note", message }));
}
