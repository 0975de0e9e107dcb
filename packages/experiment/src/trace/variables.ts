import type { Shape, TraceStatement, TraceVariable } from "@clplay/protocol";
import { lastBelow, type TraceRecord } from "./record.ts";
import { callsOf, type Spans } from "./spans.ts";
import { isLaidOut, readLeaf, type TypedValue } from "./values.ts";

interface VariableValue {
  variable: TraceVariable;
  /** Missing where nothing is known of it, and for memory that other work-items share. */
  value?: TypedValue;
}

/** A variable's bytes, filled in from its latest write backwards. The first to claim a byte decides it. */
class Content {
  private readonly bytes = new Map<number, number | undefined>();
  private readonly pointers = new Map<number, string>();

  constructor(
    private readonly record: TraceRecord,
    private readonly shape: Shape,
  ) {}

  get isComplete(): boolean {
    return this.bytes.size >= this.shape.size;
  }

  /** `placeOf` gives where each of the event's scalars goes. */
  claim(event: number, placeOf: (offset: number, leaf: number) => number): void {
    const { record, bytes } = this;
    for (const [leaf, { offset, shape }] of (record.leaves[record.siteIndexOf[event] as number] ?? []).entries()) {
      const start = placeOf(offset, leaf);
      if (shape.kind === "pointer" && !bytes.has(start)) this.pointers.set(start, record.pointerOf(event, leaf));
      for (let at = 0; at < shape.size; at++) {
        const byte = (record.bitsOf(event, leaf, at >> 2) >>> (8 * (at & 3))) & 255;
        if (!bytes.has(start + at)) bytes.set(start + at, shape.kind === "pointer" ? undefined : byte);
      }
    }
  }

  /** For bytes that were written with values that were not noted. */
  forget(start: number, count: number): void {
    for (let at = start; at < start + count; at++) if (!this.bytes.has(at)) this.bytes.set(at, undefined);
  }

  get value(): TypedValue | undefined {
    const leafAt: TypedValue["leafAt"] = (offset, shape) => {
      if (shape.kind === "pointer" || shape.kind === "opaque") return this.pointers.get(offset);
      const bytes = Array.from({ length: shape.size }, (_, at) => this.bytes.get(offset + at));
      return bytes.includes(undefined) ? undefined : readLeaf(new DataView(Uint8Array.from(bytes).buffer), 0, shape);
    };
    return this.bytes.size > 0 ? { shape: this.shape, leafAt } : undefined;
  }
}

function valueAt(record: TraceRecord, index: number, variable: TraceVariable, end: number): TypedValue | undefined {
  const { sites, objects } = record.table;
  const set = Math.max(-1, ...sites.map((site, at) => (site.variable === index ? (record.latest(at, end) ?? -1) : -1)));
  const content = new Content(record, variable.shape);
  if (objects.some((object) => object.variable === index)) {
    // It can be written by its address, and a gap may hide such a write.
    const gap = record.gaps[lastBelow(record.gaps, end)] ?? -1;
    for (let event = end - 1; event > set && !content.isComplete; event--) {
      if (event < gap) return content.value;
      const { kind, shape, isPrivate } = record.siteOf(event);
      if (kind !== "store" || !isPrivate) continue;
      const address = record.addressOf(event);
      const target = address === undefined ? undefined : record.targetOf(address);
      if (address !== undefined && (record.isOutside(address) || (target && target.object.variable !== index)))
        continue;
      if (address === undefined || !target || !isLaidOut(target)) return content.value;
      const { span = 0, lanes } = record.siteOf(address);
      const scalar = shape?.kind === "vector" ? shape.of.size : (shape?.size ?? 0);
      const isAsStored = shape?.size === span || (shape?.kind === "vector" && shape.length * scalar === span);
      if (lanes) content.claim(event, (_, leaf) => target.offset + (lanes[leaf] ?? 0) * scalar);
      else if (isAsStored) content.claim(event, (offset) => target.offset + offset);
      if (!lanes) content.forget(target.offset, span);
    }
    if (set < gap) return content.value;
  }
  if (set >= 0) content.claim(set, (offset) => offset);
  return content.value;
}

/** While its declaration is in a call, a variable still has the value of an earlier iteration. */
function isDeclared(record: TraceRecord, variable: number, end: number): boolean {
  const { sites } = record.table;
  const declaring = sites.findIndex((site) => site.variable === variable);
  const declaredAt = record.latest(declaring, end) ?? -1;
  return !sites
    .slice(0, declaring)
    .some(
      ({ kind, statement }, at) =>
        kind === "call" && statement === sites[declaring]?.statement && (record.latest(at, end) ?? -1) > declaredAt,
    );
}

/** The call stack: the step's own statement, and then each caller's. */
export function framesAt(spans: Spans, step: number): TraceStatement[] {
  const { record } = spans;
  const callers = callsOf(spans.spanOf[step]).flatMap(
    ({ event }) => record.table.statements[record.siteOf(event).statement] ?? [],
  );
  return [spans.statementOf(step), ...callers];
}

/** The variables in sight of a statement, as they are once a step is done. For a caller's, give its statement. */
export function variablesAt(spans: Spans, step: number, statement = spans.statementOf(step)): VariableValue[] {
  const { record } = spans;
  const inSight = [...record.table.variables.entries()]
    .filter(([, one]) => one.function === statement.function && one.start < statement.end && statement.start < one.end)
    .sort(([, a], [, b]) => a.start - b.start);
  const unshadowed = inSight.filter(
    ([, one], at) => !inSight.slice(at + 1).some(([, later]) => later.name === one.name),
  );
  const stepEnd = spans.ends[step] ?? 0;
  return unshadowed.map(([index, variable]) => {
    const isKnown = variable.isPrivate && (variable.start < statement.start || isDeclared(record, index, stepEnd));
    return { variable, value: isKnown ? valueAt(record, index, variable, stepEnd) : undefined };
  });
}
