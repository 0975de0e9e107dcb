import type { Traced } from "@clplay/protocol";
import { describeItem } from "./choice.ts";
import { describeEvent, type TraceEvent } from "./record.ts";
import type { TracedLine } from "./view.ts";

export function describeTraced({ kernel, item, launch, step, setup, element }: Traced): string {
  const when = [setup.launches.length > 1 && `launch ${launch + 1}`, step > 0 && `step ${step}`]
    .filter(Boolean)
    .join(", ");
  return `Work-item ${describeItem(item)} of ${kernel}${when && ` (${when})`}${element ? `, the last to write ${element.name}` : ""}`;
}

export const describeLoop = ({ iteration, count }: TracedLine["loops"][number]) =>
  iteration ? `iteration ${iteration} of ${count}` : `ends after ${count} iteration${count === 1 ? "" : "s"}`;

/** That a kernel's argument points to itself goes without saying. */
export const isWorthShowing = (event: TraceEvent) =>
  event.value?.shape.kind !== "pointer" || describeEvent(event) !== `${event.name} = ${event.name}`;

export const describeSteps = (count: number) => `${count.toLocaleString("en")} step${count === 1 ? "" : "s"}`;
