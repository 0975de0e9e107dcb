import {
  describeEvent,
  describeLoop,
  formatValue,
  framesAt,
  isWorthShowing,
  type Pairing,
  type Spans,
  type TraceEvent,
  variablesAt,
  viewAt,
} from "@clplay/experiment/trace";
import type { LineNote } from "../overlay.ts";

const NOT_RUN = {
  here: undefined,
  elsewhere: "This line ran in another iteration or call.",
  never: "This work-item did not run this line.",
};

/** The editor draws no more of a line. */
const MOST_LABELS = 24;
const MOST_CHARACTERS = 160;

const cut = (text: string) => (text.length > MOST_CHARACTERS ? `${text.slice(0, MOST_CHARACTERS - 1)}…` : text);

function labelsOf(event: TraceEvent, pairing?: Pairing): NonNullable<LineNote["labels"]> {
  const own = { text: cut(describeEvent(event)), tone: event.isOutside ? ("bad" as const) : undefined };
  if (!pairing?.differs(event.index)) return [own];
  const other = pairing.otherEventOf(event.index);
  const tone = event.index === pairing.firstDifference ? "bad" : "warn";
  return [
    { ...own, tone },
    { text: cut(`≠ ${other ? describeEvent(other) : "no such store"}`), tone },
  ];
}

export function notesAt(spans: Spans, cursor: number, pairing?: Pairing): LineNote[] {
  const current = spans.count > 0 ? spans.statementOf(cursor) : undefined;
  return viewAt(spans, cursor).map(({ file, line, ran, loops, events }) => {
    const labels = [
      ...loops.map((loop) => ({ text: `[${describeLoop(loop)}]`, tone: "strong" as const })),
      ...events.filter(isWorthShowing).flatMap((event) => labelsOf(event, pairing)),
    ];
    return {
      file,
      line,
      labels:
        labels.length > MOST_LABELS
          ? [...labels.slice(0, MOST_LABELS / 2), { text: "…" }, ...labels.slice(-MOST_LABELS / 2)]
          : labels,
      isDimmed: ran !== "here",
      isCurrent: file === current?.file && line === current.line,
      hover: NOT_RUN[ran],
    };
  });
}

/** What a word is worth at the cursor's step, and the innermost access or call that it is part of. */
export function hoverAt(
  spans: Spans,
  cursor: number,
  at: { file: string; line: number; column: number },
  name?: string,
): string[] {
  if (spans.count === 0) return [];
  const { statements, variables } = spans.record.table;
  const statement = statements.findLast(({ file, lines }) => file === at.file && lines.includes(at.line));
  const meant = variables
    .filter(
      (one) =>
        statement &&
        one.name === name &&
        one.function === statement.function &&
        one.start < statement.end &&
        statement.start < one.end,
    )
    .sort((a, b) => b.start - a.start)[0];
  const { value } =
    framesAt(spans, cursor)
      .flatMap((frame) => variablesAt(spans, cursor, frame))
      .find(({ variable }) => variable === meant) ?? {};
  const { events = [] } = viewAt(spans, cursor).find(({ file, line }) => file === at.file && line === at.line) ?? {};
  const width = ({ site }: TraceEvent) => (site.endColumn ?? 0) - (site.column ?? 0);
  const around = events.filter(
    ({ kind, site: { column = 0, endColumn = 0 } }) =>
      /load|store|result/.test(kind) && column <= at.column && at.column < endColumn,
  );
  const narrowest = around.filter((event) => width(event) === Math.min(...around.map(width)));
  const own = value && `${name} = ${formatValue(value)}`;
  return [...(own && own !== `${name} = ${name}` ? [own] : []), ...narrowest.map(describeEvent)];
}
