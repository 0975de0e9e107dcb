import {
  describeEvent,
  describeLoop,
  isWorthShowing,
  lapsOf,
  type Spans,
  type TraceEvent,
  viewAt,
} from "@clplay/experiment/trace";
import { print, styled } from "./terminal.ts";

/** A longer line's values start right after it. */
const WIDEST_SOURCE = 64;

const shown = (events: TraceEvent[]) =>
  events.filter(isWorthShowing).map((event) => styled(event.isOutside ? "red" : "cyan", `  ${describeEvent(event)}`));

/** The functions that ran, with one iteration of each loop. */
export function printTracedSource(
  spans: Spans,
  sources: Record<string, string>,
  userName: (file: string) => string,
): void {
  const { statements, functions } = spans.record.table;
  const view = viewAt(spans, spans.firstOfInterest);
  const ran = new Set(spans.starts.map((_, step) => spans.statementOf(step).function));
  const parts = functions.flatMap((_, index) => {
    const own = ran.has(index) ? statements.filter((statement) => statement.function === index) : [];
    return [...new Set(own.flatMap(({ file }) => file ?? []))].map((file) => {
      const lines = own.flatMap((statement) => (statement.file === file ? statement.lines : []));
      return { file, first: Math.min(...lines), last: Math.max(...lines) };
    });
  });
  parts.sort((a, b) => a.file.localeCompare(b.file) || a.first - b.first);
  for (const [index, { file, first, last }] of parts.entries()) {
    const texts = (sources[file] ?? "")
      .replaceAll("\t", "    ")
      .split(/\r\n?|\n/)
      .slice(first - 1, last);
    const width = Math.min(WIDEST_SOURCE, Math.max(...texts.map(({ length }) => length)));
    print(styled("bold", file === parts[index - 1]?.file ? "" : `\n${userName(file)}`));
    for (const [at, text] of texts.entries()) {
      const {
        events = [],
        loops = [],
        ran = "here",
      } = view.find((one) => one.file === file && one.line === first + at) ?? {};
      const values = [...loops.map((loop) => styled("yellow", `  [${describeLoop(loop)}]`)), ...shown(events)];
      const start = `${String(first + at).padStart(5)} ${{ here: " ", elsewhere: "~", never: "-" }[ran]} `;
      if (ran === "here") print(styled("dim", start), text.padEnd(values.length > 0 ? width : 0), ...values);
      else print(styled("dim", start + text));
    }
  }
}

export function printSteps(spans: Spans, userName: (file: string) => string): void {
  for (const [step, span] of spans.spanOf.entries()) {
    const { file = "", line } = spans.statementOf(step);
    const iterations = lapsOf(span).map(spans.iterationOf).reverse().join(".");
    if (spans.gaps.has(step)) print(styled("dim", "…"));
    print(
      styled("dim", `${"  ".repeat(span.depth)}${userName(file)}:${line}${iterations && ` [${iterations}]`}`),
      ...shown(spans.eventsOf(step)),
    );
  }
}
