import type { TracePlace } from "@clplay/protocol";
import type { TraceEvent } from "./record.ts";
import { outwardsFrom, type Span, type Spans } from "./spans.ts";

/** What a line of the source shows while the cursor is at one step. */
export interface TracedLine {
  file: string;
  line: number;
  events: TraceEvent[];
  /** The first of its steps that are shown. */
  step?: number;
  /** `elsewhere` is in another iteration or call than the one that is shown. */
  ran: "here" | "elsewhere" | "never";
  /** The loops that start on it. With no iteration, the loop is shown as it ends. */
  loops: { loop: Span; iteration?: number; count: number }[];
}

/** One way through the record: the iterations and calls around the cursor, the last ones before it and the first after. */
function wayThrough(spans: Spans, cursor: number) {
  const around = new Set(outwardsFrom(spans.spanOf[cursor]));
  const shownCalls = new Set([...around].flatMap(({ kind, subject }) => (kind === "call" ? subject : [])));
  const stepsByStatement = new Map<number, number[]>();
  const loops: TracedLine["loops"] = [];
  const passed = new Set<number>();

  function addStep(step: number): void {
    const statement = spans.statementIndexOf(step);
    const known = stepsByStatement.get(statement);
    if (spans.continues(step) && !passed.has(statement)) stepsByStatement.set(statement, [...(known ?? []), step]);
    // A `goto` can pass a statement many times.
    else if (!known || step <= cursor) stepsByStatement.set(statement, [step]);
    else passed.add(statement);
  }

  function visit(span: Span, calls: Map<number, Span>): void {
    let lap: Span | undefined;
    if (span.kind === "loop") {
      const all = spans.iterationsIn(span);
      const holding = [...around].find(({ parent }) => parent === span);
      lap =
        holding ?? (span.last < cursor ? all.at(-1) : all[0]) ?? span.parts.find((part) => typeof part === "object");
      const isIteration = lap !== undefined && lap.first <= (all.at(-1)?.first ?? -1);
      const count = spans.iterationCountOf(span);
      loops.push({ loop: span, iteration: lap && isIteration ? spans.iterationOf(lap) : undefined, count });
    }
    for (const part of span.parts) {
      if (typeof part === "number") addStep(part);
      else if (part.kind === "call" && !around.has(part)) {
        if (part.first <= cursor || !calls.has(part.subject)) calls.set(part.subject, part);
      } else if (part.kind !== "lap" || part === lap) visit(part, calls);
    }
  }

  const waiting = [spans.root];
  for (const span of waiting) {
    const calls = new Map<number, Span>();
    visit(span, calls);
    for (const [callee, call] of calls) if (shownCalls.size < shownCalls.add(callee).size) waiting.push(call);
  }
  return { stepsByStatement, loops };
}

export function viewAt(spans: Spans, cursor: number): TracedLine[] {
  const { table, bySite } = spans.record;
  const { stepsByStatement, loops } = wayThrough(spans, cursor);
  const lines = new Map<string, TracedLine>();
  function lineAt({ file, line }: TracePlace): TracedLine {
    const key = `${line} ${file}`;
    const found: TracedLine = lines.get(key) ?? {
      file: file ?? "",
      line: line ?? 0,
      events: [],
      ran: "never",
      loops: [],
    };
    if (file && line) lines.set(key, found);
    return found;
  }
  const hasRun = new Set(table.sites.flatMap(({ statement }, at) => (bySite[at]?.length ? statement : [])));
  for (const [at, statement] of table.statements.entries())
    for (const line of statement.lines) {
      const shown = lineAt({ file: statement.file, line });
      shown.step ??= stepsByStatement.get(at)?.[0];
      if (stepsByStatement.has(at)) shown.ran = "here";
      else if (hasRun.has(at) && shown.ran === "never") shown.ran = "elsewhere";
    }
  for (const shown of loops)
    Object.assign(lineAt(table.loops[shown.loop.subject] ?? {}), { ran: "here" }).loops.push(shown);
  const steps = [...stepsByStatement.values()].flat().sort((a, b) => a - b);
  for (const event of steps.flatMap((step) => spans.eventsOf(step)))
    lineAt(event.site.line ? event.site : (table.statements[event.site.statement] ?? {})).events.push(event);
  return [...lines.values()];
}
