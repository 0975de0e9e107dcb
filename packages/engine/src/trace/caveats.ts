import { Elements, formatScalar, slotAt, toValue } from "@clplay/experiment/data";
import type { TraceOutcome } from "@clplay/jobs/trace";
import { type Diagnostic, limits, type ParamsOf } from "@clplay/protocol";
import type { RunStore } from "../results/store.ts";

const counted = (count: number) => count.toLocaleString("en");

/** A rewritten kernel is another program, so what it leaves is held against the run that the user is looking at. */
function unlikeRun(store: RunStore, { element }: TraceOutcome, wanted: Partial<ParamsOf<"trace">>): string | undefined {
  const [runId, buffer] = [wanted.runId, wanted.element?.buffer];
  if (!element || element.hasOtherWriters || !runId || !buffer) return undefined;
  const { layout } = store.buffer(runId, buffer);
  const [first, slot] = [
    Math.floor(element.firstValue / layout.slots.length),
    element.firstValue % layout.slots.length,
  ];
  const ran = new Elements(layout, store.read({ runId, buffer, first, count: 1 }));
  const [theirs, ours] = [element.values.map((_, at) => toValue(ran.get(slot + at))), element.values].map((values) =>
    values.map((value, at) => formatScalar(value, slotAt(layout, slot + at).scalar)).join(", "),
  );
  return theirs === ours ? undefined : `The run left ${theirs} in ${element.name}, and the traced launch ${ours}.`;
}

/** What a trace lacks, and where it may not be what a run does. */
export function caveatsOf(store: RunStore, outcome: TraceOutcome, wanted: Partial<ParamsOf<"trace">>): Diagnostic[] {
  const { lost, made, isStopped, ranApart, element, hit = 0, cutAfter = Infinity } = outcome;
  const difference = unlikeRun(store, outcome, wanted);
  const all: (Omit<Diagnostic, "severity"> | false | undefined)[] = [
    lost > 0 && {
      message: `A record holds ${counted(limits.traceValues)} values, so ${counted(lost)} between its start and its end are left out.`,
      hint: "Aim at one line, or at some iterations of a loop, to see those.",
    },
    hit > cutAfter && hit <= cutAfter + lost && { message: `The store to ${element?.name} is among those.` },
    isStopped && {
      message: `The work-item was stopped after ${counted(made)} values, so the record does not reach its end.`,
      hint: "A loop may be endless, or bad accesses may have gone on and on.",
    },
    ranApart && {
      message:
        "It ran without the rest of the launch, which takes too long. What others write to the buffers that it reads is missing.",
    },
    element?.hasOtherWriters && {
      message: `Other work-items write ${element.name} too. This one came last here. Unless barriers order them, another may in a run.`,
    },
    difference !== undefined && {
      message: difference,
      hint: "A data race, a bad access or an unset value can cause that, and Check looks for them. A compiler may also round otherwise among the probes.",
    },
  ];
  return all.flatMap((caveat) => (caveat ? { severity: "warning", ...caveat } : []));
}
