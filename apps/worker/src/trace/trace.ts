import { toValue } from "@clplay/experiment/data";
import { type Element, elementIn, itemWithin, momentOf } from "@clplay/experiment/trace";
import type { TraceJob, TraceOutcome } from "@clplay/jobs/trace";
import { FLAGS } from "@clplay/source/watch/record";
import type { JobContext } from "../context.ts";
import type { LoadedPlan } from "../run/loaded-plan.ts";
import { withLoadedPlan } from "../run/timing.ts";
import { RewrittenKernels } from "../watch/rewritten.ts";
import { Tracer } from "./tracer.ts";

function contentOf(loaded: LoadedPlan, { buffer, name, index, slot }: Element) {
  const element = loaded.memoryOf(buffer).elementAt(index);
  const slots = slot === undefined ? [...buffer.layout.slots.keys()] : [slot];
  return {
    name,
    firstValue: index * element.length + (slot ?? 0),
    values: slots.map((at) => toValue(element.get(at))),
  };
}

/** A work-item runs with as few others as can be. Where it reads a buffer that is also written, all run. */
export function trace(job: TraceJob, context: JobContext): TraceOutcome | undefined {
  return withLoadedPlan(job, context, (loaded, setup) => {
    const element = job.element && elementIn(loaded.plan, job.element);
    const kernels = new RewrittenKernels(job, loaded);
    try {
      const tracer = new Tracer(kernels, job, element);
      const writer = tracer.findWriter();
      if (element && !writer) return undefined;
      const moment = writer?.moment ?? momentOf(loaded.plan, job.launch, job.step);
      const item = writer?.item ?? itemWithin(moment.launch, job.item);
      const attempt = (company: "fewest" | "all") => ({
        ...tracer.trace(moment, item, company),
        element: element && writer && { ...contentOf(loaded, element), hasOtherWriters: writer.hasOthers },
      });
      const first = attempt(job.layout.needsAllGroups ? "all" : "fewest");
      const second = first.ranApart && !first.isStopped ? attempt("all") : undefined;
      return {
        ...(second && !second.hasGivenUp ? second : first),
        setup,
        kernel: moment.launch.kernel,
        item,
        launch: moment.index,
        step: moment.step,
        isTainted: kernels.hasFlag(FLAGS.lostPointer) || loaded.strayWrites().length > 0,
      };
    } finally {
      kernels.release();
    }
  });
}
