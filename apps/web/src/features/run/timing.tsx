import { formatDuration } from "@clplay/experiment/data";
import { formatBytes, type LaunchResult, type RunResult, type Timing as Times } from "@clplay/protocol";
import { memo } from "react";
import { numbered, Table } from "@/ui/pieces.tsx";

const TimeCells = ({ medianMs, minMs, maxMs, spreadMs, count }: Times) => (
  <>
    <td className="nowrap">
      <strong>{formatDuration(medianMs)}</strong>
    </td>
    <td
      className="nowrap"
      title={`Between the quartiles. All runs: ${formatDuration(minMs)} to ${formatDuration(maxMs)}`}
    >
      {count > 1 ? formatDuration(spreadMs) : "—"}
    </td>
    <td>{count}</td>
  </>
);

const RateCell = ({ bytes, gigabytesPerSecond: rate }: LaunchResult) =>
  bytes === undefined || rate === undefined ? (
    <td title="Known only where all of a launch without images was watched">—</td>
  ) : (
    <td title={formatBytes(bytes)}>{rate < 0.001 ? "<0.001" : Number(rate.toPrecision(3))}</td>
  );

export const Timing = memo(({ result: { launches, total, transfers } }: { result: RunResult }) => {
  const time = launches.every(({ count }) => count > 1) ? "Median" : "Time";
  return (
    <>
      <Table label="Timing" headings={["Launch", time, "Spread", "Runs", "GB/s"]}>
        {numbered(launches).map(([at, launch]) => (
          <tr key={at}>
            <td className="breakable">
              <span className="mono">{launch.kernel}</span>{" "}
              <span className="muted nowrap">
                {launch.global.join("×")}
                {launch.local && ` / ${launch.local.join("×")}`}
              </span>
            </td>
            <TimeCells {...launch} />
            <RateCell {...launch} />
          </tr>
        ))}
        {total && (
          <tr>
            <td>{total.meanMs === undefined ? "Total" : "Total, mean step"}</td>
            <TimeCells {...total} medianMs={total.meanMs ?? total.medianMs} />
            <td />
          </tr>
        )}
      </Table>
      {transfers && (
        <p className="footnote">
          GB/s counts each byte that a kernel touched once. Not counted:{" "}
          <span className="nowrap">{formatDuration(transfers.uploadMs)}</span> to the device and{" "}
          <span className="nowrap">{formatDuration(transfers.downloadMs)}</span> back.
        </p>
      )}
    </>
  );
});
