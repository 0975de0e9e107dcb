import type { Elements } from "@clplay/experiment/data";
import { useMemo } from "react";
import type uPlot from "uplot";
import type { RunBuffer } from "@/state/queries.ts";
import { Failure } from "@/ui/pieces.tsx";
import { cssColour, Plot } from "@/ui/plot.tsx";
import { useQuery } from "../../hooks.ts";

const MOST_POINTS = 8192;

type Points = [xs: number[], ys: number[]];

/** An element's first two components or, for a scalar, its index and its value. */
export function pointsOf(elements: Elements, indexStep = 1): Points {
  const numbers = elements.numbers();
  const width = elements.layout.slots.length;
  const pairs = Array.from({ length: numbers.length / width }, (_, at) =>
    width > 1 ? [numbers[at * width] ?? 0, numbers[at * width + 1] ?? 0] : [at * indexStep, numbers[at] ?? 0],
  );
  const finite = pairs.filter((pair) => pair.every(Number.isFinite)).sort(([a = 0], [b = 0]) => a - b);
  return [finite.map(([x = 0]) => x), finite.map(([, y = 0]) => y)];
}

/** `reach` fixes both axes to that distance from 0, so that an animation does not jump about. */
export function ScatterPlot({ name, points, reach }: { name: string; points: Points; reach?: number }) {
  const range: uPlot.Scale = reach ? { range: [-reach, reach] } : {};
  const colour = () => cssColour("series-0");
  const options = () => ({
    scales: { x: { time: false, ...range }, y: range },
    legend: { show: false },
    cursor: { show: false },
    series: [{}, { paths: () => null, points: { show: true, size: 3, width: 0, fill: colour() } }],
  });
  return <Plot label={`Scatter plot of ${name}`} data={points} isPlane options={options} />;
}

export function ScatterView(source: RunBuffer) {
  const { runId, name, buffer } = source;
  const step = Math.ceil(buffer.count / MOST_POINTS);
  const region =
    step === 1
      ? { first: 0, count: buffer.count }
      : { first: 0, count: 1, rows: Math.ceil(buffer.count / step), rowStep: step };
  const { value, error } = useQuery((queries, signal) => queries.elements(source, region, signal), [runId, name]);
  const points = useMemo(() => value && pointsOf(value, step), [value, step]);
  if (error) return <Failure>{error}</Failure>;
  return (
    <>
      {points && <ScatterPlot name={name} points={points} />}
      {step > 1 && <p className="footnote">One element in every {step} is drawn.</p>}
    </>
  );
}
