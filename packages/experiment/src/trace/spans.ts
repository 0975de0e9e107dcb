import type { TraceStatement } from "@clplay/protocol";
import { lastBelow, type TraceEvent, type TraceRecord } from "./record.ts";

/** The steps of a kernel, a call, a loop or one iteration. */
export interface Span {
  kind: "kernel" | "call" | "loop" | "lap";
  /** The function of a call, or else the loop. */
  subject: number;
  /** The event that began it. */
  event: number;
  parent?: Span;
  /** Its own steps, and the spans between them. */
  parts: (number | Span)[];
  first: number;
  last: number;
  /** How many calls are open. */
  depth: number;
}

/** The span and those around it, the innermost first. */
export function* outwardsFrom(span?: Span): Generator<Span> {
  for (let one = span; one; one = one.parent) yield one;
}

export const callsOf = (span?: Span) => [...outwardsFrom(span)].filter(({ kind }) => kind === "call");
export const lapsOf = (span?: Span) => [...outwardsFrom(span)].filter(({ kind }) => kind === "lap");

const STRUCTURE = new Set(["loop", "lap", "call", "result"]);

/**
 * Groups a record's events into steps, and the steps into calls and iterations. Where a step lies follows from the latest
 * event of each call and loop, and so is known after a gap too.
 */
export class Spans {
  readonly root: Span = { kind: "kernel", subject: -1, event: -1, parts: [], first: 0, last: -1, depth: 0 };
  /** For each step: its first event, the end of its events, and its span. */
  readonly starts: number[] = [];
  readonly ends: number[] = [];
  readonly spanOf: Span[] = [];
  /** The steps before which others were left out. */
  readonly gaps = new Set<number>();
  private readonly latest: Int32Array;
  private readonly callsTo: { call: number; result: number }[][];

  constructor(readonly record: TraceRecord) {
    const { table, siteIndexOf } = record;
    const { sites, statements } = table;
    this.latest = new Int32Array(sites.length).fill(-1);
    this.callsTo = table.functions.map(() => []);
    for (const [result, { after = -1 }] of sites.entries())
      this.callsTo[sites[after]?.callee ?? -1]?.push({ call: after, result });
    const isStructure = sites.map(({ kind }) => STRUCTURE.has(kind));
    const makesSteps = sites.map(
      ({ kind, statement }) => kind !== "loop" && kind !== "lap" && statements[statement]?.line,
    );
    let [statement, span, isStale, hasGap] = [-1, this.root, true, false];
    for (let event = 0; event < siteIndexOf.length; event++) {
      const site = siteIndexOf[event] as number;
      const isRepeated = (this.latest[site] as number) >= (this.starts.at(-1) ?? 0);
      const own = sites[site]?.statement ?? -1;
      hasGap ||= record.isLeftOut(event);
      if (record.isLeftOut(event) || !makesSteps[site]) statement = -1;
      else {
        if (own !== statement || isRepeated) {
          const { loops, function: within } = statements[own] as TraceStatement;
          const isSame =
            span.kind === "lap" && span.subject === loops.at(-1) && table.loops[span.subject]?.function === within;
          if (isStale || !isSame) span = this.spanFor(own);
          if (hasGap) this.gaps.add(this.count);
          [statement, isStale, hasGap] = [own, false, false];
          this.addStep(event, span);
        }
        this.ends[this.count - 1] = event + 1;
      }
      this.latest[site] = event;
      isStale ||= isStructure[site] as boolean;
    }
  }

  get count(): number {
    return this.starts.length;
  }

  statementIndexOf = (step: number) => this.record.siteOf(this.starts[step] as number).statement;
  statementOf = (step: number) => this.record.table.statements[this.statementIndexOf(step)] as TraceStatement;
  /** The step that an event is part of, or else the one before. */
  stepOf = (event: number) => Math.max(0, lastBelow(this.starts, event + 1));

  eventsOf(step: number): TraceEvent[] {
    const events = [];
    for (let event = this.starts[step] ?? 0; event < (this.ends[step] ?? 0); event++)
      events.push(this.record.eventAt(event));
    return events.filter((event) => event !== undefined);
  }

  /** Where to look first: the write to the chosen element, a bad access, or the start. */
  get firstOfInterest(): number {
    const { record } = this;
    const { hit } = record.recorded;
    const isWanted = (event: number) => (hit ? record.numberOf(event) >= hit : record.isOutside(event));
    return this.stepOf(record.siteIndexOf.findIndex((_, event) => isWanted(event)));
  }

  /** Whether it finishes a statement that a call has interrupted. */
  continues(step: number): boolean {
    const { after = -1 } = this.record.siteOf(this.starts[step] as number);
    return this.record.table.sites[after]?.kind === "call";
  }

  /** Counting from 1. */
  iterationOf = (lap: Span) => this.record.bitsOf(lap.event);

  /** The iterations that a loop has in the record. The test that ends it is none. */
  iterationsIn(loop: Span): Span[] {
    const laps = loop.parts.filter((part) => typeof part !== "number");
    const { test } = this.record.table.loops[loop.subject] ?? {};
    const last = laps.at(-1);
    const tested = last && this.record.latest(test, this.ends[last.last] ?? 0);
    const isEnd = last && tested !== undefined && tested > last.event && this.record.bitsOf(tested) === 0;
    return isEnd ? laps.slice(0, -1) : laps;
  }

  /** Also of those that were left out. */
  iterationCountOf(loop: Span): number {
    const { record } = this;
    const { entry = 0, lap, test } = record.table.loops[loop.subject] ?? {};
    const entries = record.bySite[entry] ?? [];
    const end = entries[lastBelow(entries, loop.event + 1) + 1] ?? record.siteIndexOf.length;
    const last = record.latest(lap, end) ?? -1;
    const tested = record.latest(test, end) ?? -1;
    return last < loop.event ? 0 : record.bitsOf(last) - Number(tested > last && record.bitsOf(tested) === 0);
  }

  private addStep(event: number, span: Span): void {
    const step = this.starts.push(event) - 1;
    this.spanOf.push(span);
    span.parts.push(step);
    for (let one: Span | undefined = span; one; one = one.parent) one.last = step;
  }

  private within(parent: Span, kind: Span["kind"], subject: number, event: number): Span {
    const last = parent.parts.at(-1);
    if (typeof last === "object" && last.event === event) return last;
    const depth = parent.depth + Number(kind === "call");
    const span = { kind, subject, event, parent, parts: [], first: this.count, last: this.count, depth };
    parent.parts.push(span);
    return span;
  }

  private spanFor(statement: number): Span {
    const { latest, record } = this;
    const { loops, function: within } = record.table.statements[statement] as TraceStatement;
    let open = -1;
    for (const { call, result } of this.callsTo[within] ?? [])
      if ((latest[call] as number) > Math.max(open, latest[result] as number)) open = latest[call] as number;
    let span = open < 0 ? this.root : this.within(this.spanFor(record.siteOf(open).statement), "call", within, open);
    for (const index of loops) {
      const { entry = 0, lap = 0 } = record.table.loops[index] ?? {};
      const [entered, begun] = [latest[entry] as number, latest[lap] as number];
      if (entered >= 0) span = this.within(span, "loop", index, entered);
      if (entered >= 0 && begun > entered) span = this.within(span, "lap", index, begun);
    }
    return span;
  }
}
