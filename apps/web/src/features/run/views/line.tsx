import { useState } from "react";
import type uPlot from "uplot";
import type { Queries, RunBuffer } from "@/state/queries.ts";
import { Button } from "@/ui/button.tsx";
import { Failure } from "@/ui/pieces.tsx";
import { cssColour, Plot } from "@/ui/plot.tsx";
import { useQuery } from "../../hooks.ts";

const BUCKETS = 1500;
const MOST_SERIES = 4;

/** Each bucket becomes its least and its greatest value, so that no spike is lost however long the buffer is. */
async function fetchLines(
  queries: Queries,
  source: RunBuffer,
  first: number,
  count: number,
  signal: AbortSignal,
): Promise<uPlot.AlignedData> {
  const width = source.buffer.layout.slots.length;
  const buckets = Math.min(count, BUCKETS, Math.ceil(500_000 / width));
  const envelope = await queries.envelope(source, { first, count, buckets }, signal);
  const each = buckets < count ? 2 : 1;
  const points = Array.from({ length: buckets * each }, (_, point) => point);
  const finite = (value = Number.NaN) => (Number.isFinite(value) ? value : null);
  const line = (slot: number) =>
    points.map((point) => finite(envelope[(Math.floor(point / each) * width + slot) * 2 + (point % each)]));
  return [
    points.map((point) => first + Math.floor((point * count) / points.length)),
    ...Array.from({ length: Math.min(width, MOST_SERIES) }, (_, slot) => line(slot)),
  ];
}

export function LineView(source: RunBuffer) {
  const { runId, name, buffer } = source;
  const [zoom, setZoom] = useState<{ first: number; count: number }>();
  const { first, count } = zoom ?? { first: 0, count: buffer.count };
  const { value: data, error } = useQuery(
    (queries, signal) => fetchLines(queries, source, first, count, signal),
    [runId, name, first, count],
  );
  function zoomIn(chart: uPlot) {
    const { left, width } = chart.select;
    const from = Math.max(0, Math.floor(chart.posToVal(left, "x")));
    const to = Math.min(buffer.count - 1, Math.ceil(chart.posToVal(left + width, "x")));
    if (width > 2 && to > from) setZoom({ first: from, count: to - from + 1 });
  }
  const options = () => ({
    scales: { x: { time: false } },
    cursor: { drag: { x: true, setScale: false } },
    hooks: { setSelect: [zoomIn] },
    series: [
      { label: "index" },
      ...buffer.layout.slots
        .slice(0, MOST_SERIES)
        .map(({ path }, at) => ({ label: path || name, stroke: cssColour(`series-${at}`), width: 1.5 })),
    ],
  });
  if (error) return <Failure>{error}</Failure>;
  return (
    <>
      {data && <Plot label={`Line plot of ${name}`} data={data} options={options} />}
      <div className="row padded">
        {zoom ? (
          <Button onClick={() => setZoom(undefined)}>Show all</Button>
        ) : (
          <span className="muted">Drag across the plot to zoom in.</span>
        )}
      </div>
    </>
  );
}
