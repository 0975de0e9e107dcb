// Where a debugger's keys lead. Each gives a step, or nothing where the record has none that way.
import { lapsOf, type Span, type Spans } from "./spans.ts";

type Direction = 1 | -1;

function search(spans: Spans, from: number, direction: Direction, fits: (step: number) => boolean): number | undefined {
  for (let step = from + direction; step >= 0 && step < spans.count; step += direction) if (fits(step)) return step;
  return undefined;
}

const depthOf = (spans: Spans, step: number) => spans.spanOf[step]?.depth ?? 0;

export const stepInto = (spans: Spans, from: number, direction: Direction) =>
  search(spans, from, direction, () => true);

/** A statement with a call counts once, but a caller's is stopped at. With nothing after a call, its end is. */
export function stepOver(spans: Spans, from: number, direction: Direction): number | undefined {
  const depth = depthOf(spans, from);
  const isNext = (step: number) => depthOf(spans, step) < depth + Number(!spans.continues(step));
  return (
    search(spans, from, direction, isNext) ?? search(spans, from, direction, (step) => depthOf(spans, step) <= depth)
  );
}

export const stepOut = (spans: Spans, from: number) =>
  search(spans, from, 1, (step) => depthOf(spans, step) < depthOf(spans, from));

/** The next time that a line runs, or else the last. */
export function stepToLine(spans: Spans, from: number, file?: string, line = 0): number | undefined {
  const isThere = (step: number) => {
    const statement = spans.statementOf(step);
    return statement.file === file && (statement.line === line || statement.lines.includes(line));
  };
  return search(spans, from, 1, isThere) ?? search(spans, from + 1, -1, isThere);
}

/** The innermost loop around a step, through its callers. */
export const loopAround = (spans: Spans, step: number): Span | undefined => lapsOf(spans.spanOf[step])[0]?.parent;

/** To the same statement in another iteration of its loop, or else to that iteration's start. */
export function stepToIteration(spans: Spans, from: number, lap?: Span): number | undefined {
  if (!lap) return undefined;
  const same = search(
    spans,
    lap.first - 1,
    1,
    (step) => step > lap.last || spans.statementIndexOf(step) === spans.statementIndexOf(from),
  );
  return same !== undefined && same <= lap.last && loopAround(spans, same) === lap.parent ? same : lap.first;
}

export function stepByIteration(spans: Spans, from: number, direction: Direction): number | undefined {
  const [lap] = lapsOf(spans.spanOf[from]);
  const all = lap?.parent ? spans.iterationsIn(lap.parent) : [];
  const isBeyond = ({ first }: Span) => Math.sign(first - (lap?.first ?? 0)) === direction;
  return stepToIteration(spans, from, direction > 0 ? all.find(isBeyond) : all.findLast(isBeyond));
}
