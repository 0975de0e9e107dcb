import type { TraceStep } from "@clplay/protocol";
import { isFlaw } from "./record.ts";
import { lapsOf, type Spans } from "./spans.ts";
import { toJson } from "./values.ts";

/** All steps, as scripts get them. */
export function stepsOf(spans: Spans): TraceStep[] {
  return spans.spanOf.map((span, step) => {
    const { file, line, function: within } = spans.statementOf(step);
    const events = spans.eventsOf(step).map(({ kind, name, value, isOutside }) => ({
      kind,
      name,
      value: value ? toJson(value) : null,
      outside: (isOutside && !isFlaw(kind)) || undefined,
    }));
    return {
      file,
      line,
      function: spans.record.table.functions[within] ?? "",
      iterations: lapsOf(span).map(spans.iterationOf).reverse(),
      values: Object.fromEntries(events.map(({ name, value }) => [name, value])),
      events,
      afterGap: spans.gaps.has(step) || undefined,
    };
  });
}
