import { formatDuration } from "@clplay/experiment/data";
import { OUTCOME_LABELS } from "@clplay/experiment/tuning";
import type { Trial } from "@clplay/protocol";
import { useMemo, useState } from "react";
import type uPlot from "uplot";
import { WithCode } from "@/ui/pieces.tsx";
import { cssColour, Plot } from "@/ui/plot.tsx";

export function TrialChart({ trials }: { trials: Trial[] }) {
  const data = useMemo((): uPlot.AlignedData => {
    const times = trials.map(({ ok, medianMs }) => (ok ? (medianMs ?? null) : null));
    const bestSoFar = times.map((_, at) => Math.min(...times.slice(0, at + 1).map((time) => time ?? Infinity)));
    return [
      trials.map(({ index }) => index + 1),
      times,
      bestSoFar.map((time) => (Number.isFinite(time) ? time : null)),
    ];
  }, [trials]);
  const options = () => ({
    scales: { x: { time: false }, y: { range: [0, null] } as uPlot.Scale },
    cursor: { drag: { x: false } },
    series: [
      { label: "trial" },
      {
        label: "ms",
        stroke: cssColour("series-0"),
        paths: () => null,
        points: { show: true, size: 6, fill: cssColour("series-0") },
      },
      { label: "best so far", stroke: cssColour("series-1"), width: 1.5, points: { show: false } },
    ],
  });
  return (
    <div className="trial-chart">
      <Plot label="Time of each trial" data={data} options={options} />
    </div>
  );
}

interface Column {
  title: string;
  text(trial: Trial): string;
  /** Sorted by this where the text would not do. */
  rank?(trial: Trial): number;
}

const timeOf = (milliseconds?: number) => (milliseconds === undefined ? "" : formatDuration(milliseconds));

/** The last ones. A failed trial has its reason in their place. */
const RESULT_COLUMNS = 4;

function columnsFor(trials: Trial[]): Column[] {
  return [
    { title: "No.", text: ({ index }) => String(index + 1) },
    ...Object.keys(trials[0]?.defines ?? {}).map(
      (name): Column => ({ title: name, text: ({ defines }) => defines[name] ?? "" }),
    ),
    { title: "Local", text: ({ local }) => local?.join("×") ?? "as set" },
    {
      title: "Time",
      text: ({ ok, medianMs }) => timeOf(ok ? medianMs : undefined),
      rank: ({ ok, medianMs }) => (ok && medianMs) || Number.MAX_VALUE,
    },
    {
      title: "Spread",
      text: ({ count = 0, spreadMs }) => timeOf(count > 1 ? spreadMs : undefined),
      rank: ({ spreadMs }) => spreadMs ?? Number.MAX_VALUE,
    },
    { title: "Runs", text: ({ ok, count }) => String((ok && count) || "") },
    { title: "Outcome", text: ({ outcome, isStart }) => (isStart ? "start" : OUTCOME_LABELS[outcome]) },
  ];
}

export function TrialTable({ trials, bestIndex }: { trials: Trial[]; bestIndex?: number }) {
  const [order, setOrder] = useState({ by: "Time", sign: 1 });
  const columns = columnsFor(trials);
  const { text, rank } = columns.find(({ title }) => title === order.by) ?? {};
  const sorted = trials.toSorted(
    (a, b) =>
      order.sign * (rank ? rank(a) - rank(b) : (text?.(a).localeCompare(text(b), "en", { numeric: true }) ?? 0)),
  );
  return (
    <table className="table" aria-label="Trials">
      <thead>
        <tr>
          {columns.map(({ title }) => (
            <th
              key={title}
              scope="col"
              aria-sort={title === order.by ? (order.sign > 0 ? "ascending" : "descending") : undefined}
            >
              <button type="button" onClick={() => setOrder({ by: title, sign: title === order.by ? -order.sign : 1 })}>
                {title}
              </button>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {sorted.map((trial) => (
          <tr key={trial.index} className={trial.index === bestIndex ? "best" : trial.ok ? undefined : "bad"}>
            {(trial.message ? columns.slice(0, -RESULT_COLUMNS) : columns).map((column) => (
              <td key={column.title} className="nowrap">
                {column.text(trial)}
              </td>
            ))}
            {trial.message && (
              <td colSpan={RESULT_COLUMNS} className="breakable">
                {OUTCOME_LABELS[trial.outcome]}:{" "}
                <span className="muted">
                  <WithCode text={trial.message ?? ""} />
                </span>
              </td>
            )}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
