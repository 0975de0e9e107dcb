import type { RunBuffer } from "@/state/queries.ts";
import { usePage } from "../../hooks.ts";

/** Traces the work-item that last wrote an element, or one scalar of it. */
export function useTraceOf() {
  const { tracing, messages } = usePage();
  return messages.reporting(({ name, buffer: { shape, layout } }: RunBuffer, element: number, slot?: number) => {
    const [width = 1] = shape ?? [];
    const index = shape?.length === 2 ? [element % width, Math.floor(element / width)] : [element];
    return tracing.trace({ element: { buffer: name, index, slot: layout.slots.length > 1 ? slot : undefined } });
  });
}
