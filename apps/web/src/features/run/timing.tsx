import { formatDuration, formatRate } from "@clplay/experiment/data";
import { formatBytes, type LaunchResult, type RunResult, type Timing as Times } from "@clplay/protocol";
import { memo, type ReactNode } from "react";
import { Name, numbered, Table } from "@/ui/pieces.tsx";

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
    <td title={formatBytes(bytes)}>{formatRate(rate)}</td>
  );

export const Timing = memo(({ result, children }: { result: RunResult; children?: ReactNode }) => {
  const { launches, total, transfers } = result;
  const hasFlops = launches.some(({ gigaflopsPerSecond }) => gigaflopsPerSecond);
  const time = launches.every(({ count }) => count > 1) ? "Median" : "Time";
  return (
    <>
      <Table label="Timing" headings={["Launch", time, "Spread", "Runs", "GB/s", ...(hasFlops ? ["GFLOP/s"] : [])]}>
        {numbered(launches).map(([at, launch]) => (
          <tr key={at}>
            <td>
              <span className="mono">
                <Name text={launch.kernel} />
              </span>{" "}
              <span className="muted nowrap">
                {launch.global.join("×")}
                {launch.local && ` / ${launch.local.join("×")}`}
              </span>
            </td>
            <TimeCells {...launch} />
            <RateCell {...launch} />
            {hasFlops && <td>{launch.gigaflopsPerSecond ? formatRate(launch.gigaflopsPerSecond) : "—"}</td>}
          </tr>
        ))}
        {total && (
          <tr>
            <td>{total.meanMs === undefined ? "Total" : "Total, mean step"}</td>
            <TimeCells {...total} medianMs={total.meanMs ?? total.medianMs} />
            <td colSpan={hasFlops ? 2 : 1} />
          </tr>
        )}
      </Table>
      {transfers && (
        <div className="row under-times">
          <p className="footnote grow">
            GB/s counts each byte that a kernel touched once. Not counted:{" "}
            <span className="nowrap">{formatDuration(transfers.uploadMs)}</span> to the device and{" "}
            <span className="nowrap">{formatDuration(transfers.downloadMs)}</span> back.
          </p>
          {children}
        </div>
      )}
    </>
  );
});
