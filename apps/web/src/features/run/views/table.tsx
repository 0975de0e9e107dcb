import { formatScalar, slotAt } from "@clplay/experiment/data";
import { type BufferResult, badInput } from "@clplay/protocol";
import { useEffect, useState } from "react";
import type { RunBuffer } from "@/state/queries.ts";
import { TextField } from "@/ui/fields.tsx";
import { Failure, numbered } from "@/ui/pieces.tsx";
import { VirtualRows } from "@/ui/virtual-rows.tsx";
import { useQuery, useSlice } from "../../hooks.ts";
import { useTraceOf } from "./use-trace.ts";

const PAGE = 128;
const MOST_COLUMNS = 64;

/** A value and its correction, as far as the result itself tells. Past the mismatches that it lists, any may be wrong. */
function knownAt({ values, check }: BufferResult, index: number) {
  const { first = [], mismatches = 0 } = check ?? {};
  if (mismatches > first.length && index > (first.at(-1)?.index ?? Infinity)) return [];
  return [values[index], first.find((mismatch) => mismatch.index === index)?.expected];
}

function Rows({ first, count, ...source }: RunBuffer & { first: number; count: number }) {
  const { runId, name, buffer } = source;
  const { layout, shape } = buffer;
  // A page above and below is fetched too, so that scrolling seldom waits.
  const start = Math.max(0, Math.floor(first / PAGE) - 1) * PAGE;
  const { value, error } = useQuery(
    async (queries, signal) => {
      const region = { first: start, count: Math.min(3 * PAGE, buffer.count - start) };
      const [elements, correctionOf] = await Promise.all([
        queries.elements(source, region, signal),
        queries.corrections(source, region, signal),
      ]);
      return { runId, name, start, elements, correctionOf };
    },
    [runId, name, start],
  );
  // The last run's values must not pass for those of the one that has begun.
  const isRunning = useSlice("runs", ({ running }) => running !== undefined);
  const traceOf = useTraceOf();
  const slots = numbered(layout.slots.slice(0, MOST_COLUMNS));
  const width = shape && shape.length > 1 ? shape[0] : undefined;
  function cell(element: number, slot: number) {
    const index = element * layout.slots.length + slot;
    const at = value?.runId === runId && value.name === name ? index - value.start * layout.slots.length : -1;
    const [found, expected] = isRunning
      ? []
      : value && at >= 0 && at < value.elements.length
        ? [value.elements.get(at), value.correctionOf?.(at)]
        : knownAt(buffer, index);
    const { scalar } = slotAt(layout, slot);
    return (
      <td key={slot} className={expected === undefined ? undefined : "bad"}>
        {found !== undefined && (
          <button
            type="button"
            tabIndex={-1}
            onClick={() => getSelection()?.isCollapsed !== false && traceOf(source, element, slot)}
          >
            {formatScalar(found, scalar)}
            {expected !== undefined && ` (expected ${formatScalar(expected, scalar)})`}
          </button>
        )}
      </td>
    );
  }
  if (error) return <Failure>{error}</Failure>;
  return (
    <table className="values" aria-label={`Values of ${name}`}>
      <thead>
        <tr>
          <th scope="col">index</th>
          {slots.map(([slot, { path }]) => (
            <th key={slot} scope="col">
              {path || name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {Array.from({ length: count }, (_, at) => first + at).map((element) => (
          <tr key={element}>
            <th scope="row">
              {element}
              {width && ` (${element % width}, ${Math.floor(element / width)})`}
            </th>
            {slots.map(([slot]) => cell(element, slot))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function TableView(source: RunBuffer) {
  const { count, layout, check } = source.buffer;
  const mismatch = check?.first[0];
  const [jumpTo, setJumpTo] = useState<{ row: number }>();
  const width = layout.slots.length;
  useEffect(() => mismatch && setJumpTo({ row: Math.floor(mismatch.index / width) }), [mismatch, width]);
  function goTo(text: string) {
    if (!/^\d+$/.test(text) || Number(text) >= count) throw badInput(`From 0 to ${count - 1}.`);
    setJumpTo({ row: Number(text) });
  }
  return (
    <>
      <VirtualRows label={`Table of ${source.name}`} count={count} jumpTo={jumpTo}>
        {(first, rows) => <Rows {...source} first={first} count={rows} />}
      </VirtualRows>
      {count > 64 && (
        <div className="row padded">
          <TextField label="Go to index" placeholder="Go to index" value="" onCommit={goTo} />
        </div>
      )}
    </>
  );
}
