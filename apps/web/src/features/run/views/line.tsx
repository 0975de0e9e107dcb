import { useMemo, useState } from "react";
import type uPlot from "uplot";
import { fetchLines, type Lines } from "@/state/line-plot.ts";
import type { RunBuffer } from "@/state/queries.ts";
import { Button } from "@/ui/button.tsx";
import { Failure } from "@/ui/pieces.tsx";
import { cssColour, Plot } from "@/ui/plot.tsx";
import { useQuery } from "../../hooks.ts";

const readout =
  (textAt: (point: number) => string): uPlot.Series.Value =>
  (_chart, _value, _series, point) =>
    point === null ? "–" : textAt(point);

export function LineView(source: RunBuffer) {
  const { runId, name, buffer } = source;
  const [zoom, setZoom] = useState<{ first: number; count: number }>();
  const { first, count } = zoom ?? { first: 0, count: buffer.count };
  const { value: lines, error } = useQuery(
    (queries, signal) => fetchLines(queries, source, { first, count }, signal),
    [runId, name, first, count],
  );
  const data = useMemo(
    (): uPlot.AlignedData | undefined => lines && [lines.indices, ...lines.series.map(({ values }) => values)],
    [lines],
  );
  function zoomIn(chart: uPlot) {
    const { left, width } = chart.select;
    const from = Math.max(0, Math.floor(chart.posToVal(left, "x")));
    const to = Math.min(buffer.count - 1, Math.ceil(chart.posToVal(left + width, "x")));
    if (width > 2 && to > from) setZoom({ first: from, count: to - from + 1 });
  }
  const options = ({ indexAt, series }: Lines) => ({
    scales: { x: { time: false } },
    cursor: { drag: { x: true, setScale: false } },
    hooks: { setSelect: [zoomIn] },
    series: [
      { label: "index", value: readout(indexAt) },
      ...series.map(({ label, valueAt }, at) => ({
        label,
        value: readout(valueAt),
        stroke: cssColour(`series-${at}`),
        width: 1.5,
      })),
    ],
  });
  if (error) return <Failure>{error}</Failure>;
  return (
    <>
      {lines && data && <Plot label={`Line plot of ${name}`} data={data} options={() => options(lines)} />}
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
