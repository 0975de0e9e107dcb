import {
  describeEvent,
  formatValue,
  isWorthShowing,
  loopAround,
  type Span,
  type Spans,
  stepToIteration,
  type TraceEvent,
  viewAt,
} from "@clplay/experiment/trace";
import { type ReactNode, useMemo, useRef } from "react";
import { Empty, numbered } from "@/ui/pieces.tsx";
import { VirtualRows } from "@/ui/virtual-rows.tsx";
import { usePage, useSlice } from "../hooks.ts";

const MOST_COLUMNS = 32;

interface RowsProps {
  label: string;
  headings: string[];
  count: number;
  current: number;
  onChoose(row: number): void;
  /** The first is the row's heading. */
  cellsOf(row: number): ReactNode[];
}

/** Scrolls to the current row when that leaves the view. */
function Rows({ label, headings, count, current, onChoose, cellsOf }: RowsProps) {
  const drawn = useRef({ first: 0, end: 0 });
  const jumpTo = useMemo(() => {
    const { first, end } = drawn.current;
    return current >= first && current < end ? undefined : { row: current - 3 };
  }, [current]);
  function draw(first: number, rows: number) {
    drawn.current = { first, end: first + rows };
    return (
      <table className="values traced" aria-label={label}>
        <thead>
          <tr>
            {numbered(headings).map(([at, heading]) => (
              <th key={at} scope="col">
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {Array.from({ length: rows }, (_, at) => first + at).map((row) => {
            const [heading, ...cells] = cellsOf(row);
            return (
              <tr key={row} className={row === current ? "current" : undefined}>
                <th scope="row">
                  <button type="button" tabIndex={-1} onClick={() => onChoose(row)}>
                    {heading}
                  </button>
                </th>
                {numbered(cells).map(([at, cell]) => (
                  <td key={at}>{cell}</td>
                ))}
              </tr>
            );
          })}
        </tbody>
      </table>
    );
  }
  return (
    <VirtualRows label={`All ${label.toLowerCase()}`} count={count} jumpTo={jumpTo}>
      {draw}
    </VirtualRows>
  );
}

export function Steps({ spans }: { spans: Spans }) {
  const { tracing } = usePage();
  const cursor = useSlice("tracing", (state) => state.cursor);
  const other = useSlice("tracing", (state) => state.other);
  const pairing = other?.pairing;
  function cellsOf(step: number) {
    const events = spans.eventsOf(step).filter(isWorthShowing);
    const { callee } = spans.record.siteOf((spans.ends[step] ?? 1) - 1);
    const called = events.length === 0 && callee !== undefined && `calls ${spans.record.table.functions[callee]}`;
    const listed = (eventOf: (event: TraceEvent) => TraceEvent | undefined) => (
      <span className={pairing && "half"}>
        {called && <span className="muted">{called}</span>}
        {events.map((event) => {
          const shown = eventOf(event);
          const isBad = event.isOutside || event.index === pairing?.firstDifference;
          const text = shown ? describeEvent(shown) : "–";
          return (
            <span
              key={event.index}
              title={text}
              className={isBad ? "bad" : pairing?.differs(event.index) ? "warn" : undefined}
            >
              {text}
            </span>
          );
        })}
      </span>
    );
    const { file, line } = spans.statementOf(step);
    const place = `${spans.gaps.has(step) ? "… " : ""}${file === spans.statementOf(0).file ? "" : `${file}:`}${line}`;
    return [place, listed((event) => event), ...(pairing ? [listed(({ index }) => pairing.otherEventOf(index))] : [])];
  }
  const headings = ["line", "values", ...(pairing ? [other.name] : [])];
  return (
    <Rows
      label="Steps"
      headings={headings}
      count={spans.count}
      current={cursor}
      onChoose={tracing.moveTo}
      cellsOf={cellsOf}
    />
  );
}

/** A column for each value that the loop's own statements note. */
function LoopTable({ spans, loop }: { spans: Spans; loop: Span }) {
  const { tracing } = usePage();
  const cursor = useSlice("tracing", (state) => state.cursor);
  const laps = useMemo(() => spans.iterationsIn(loop), [spans, loop]);
  const { sites, statements, loops } = spans.record.table;
  const columns = sites
    .filter(
      ({ kind, shape, statement }, at) =>
        shape &&
        kind !== "address" &&
        statements[statement]?.loops.at(-1) === loop.subject &&
        at !== loops[loop.subject]?.test,
    )
    .sort((a, b) => (statements[a.statement]?.start ?? 0) - (statements[b.statement]?.start ?? 0));
  // A variable that several lines set has one column, with its last value.
  const keyOf = (site: (typeof sites)[number]) => site.variable ?? site;
  const shown = [...new Map(columns.map((site) => [keyOf(site), site.name]))].slice(0, MOST_COLUMNS);
  function cellsOf(row: number) {
    const lap = laps[row] as Span;
    const events = lap.parts.slice(0, 1000).flatMap((part) => (typeof part === "number" ? spans.eventsOf(part) : []));
    const cells = shown.map(([key]) => {
      const event = events.findLast(({ site }) => keyOf(site) === key);
      return event && (event.value && event.name === event.site.name ? formatValue(event.value) : describeEvent(event));
    });
    return [spans.iterationOf(lap), ...cells];
  }
  return (
    <Rows
      label="Iterations"
      headings={[`line ${loops[loop.subject]?.line}`, ...shown.map(([, name]) => name)]}
      count={laps.length}
      current={laps.findLastIndex(({ first }) => first <= cursor)}
      onChoose={(row) => tracing.moveTo(stepToIteration(spans, cursor, laps[row]))}
      cellsOf={cellsOf}
    />
  );
}

/** Of the loop around the cursor, or else of the nearest one that is shown. */
export function Iterations({ spans }: { spans: Spans }) {
  const cursor = useSlice("tracing", (state) => state.cursor);
  const shown = () =>
    viewAt(spans, cursor)
      .flatMap(({ loops }) => loops.map(({ loop }) => loop))
      .sort((a, b) => a.last - b.last);
  const loop = loopAround(spans, cursor) ?? shown().findLast(({ last }) => last <= cursor) ?? shown()[0];
  return loop ? <LoopTable key={loop.event} spans={spans} loop={loop} /> : <Empty>This work-item runs no loop.</Empty>;
}
