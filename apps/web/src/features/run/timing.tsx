import { formatDuration } from "@clplay/experiment/data";
import { formatBytes, type RunResult } from "@clplay/protocol";
import { memo } from "react";
import { numbered, Table } from "@/ui/pieces.tsx";

export const Timing = memo(({ result: { launches, transfers } }: { result: RunResult }) => {
  return (
    <>
      <Table label="Timing" headings={["Launch", "Median", "Spread", "Runs", "GB/s"]}>
        {numbered(launches).map(([at, launch]) => (
          <tr key={at}>
            <td className="breakable">
              <span className="mono">{launch.kernel}</span>{" "}
              <span className="muted nowrap">
                {launch.global.join("×")}
                {launch.local && ` / ${launch.local.join("×")}`}
              </span>
            </td>
            <td className="nowrap">
              <strong>{formatDuration(launch.medianMs)}</strong>
            </td>
            <td
              className="nowrap"
              title={`Between the quartiles. All runs: ${formatDuration(launch.minMs)} to ${formatDuration(launch.maxMs)}`}
            >
              {launch.count > 1 ? formatDuration(launch.spreadMs) : "—"}
            </td>
            <td>{launch.count}</td>
            <td title={formatBytes(launch.bytes)}>
              {launch.gigabytesPerSecond < 0.001 ? "<0.001" : Number(launch.gigabytesPerSecond.toPrecision(3))}
            </td>
          </tr>
        ))}
      </Table>
      {transfers && (
        <p className="footnote">
          GB/s counts each buffer argument's bytes once. Not counted:{" "}
          <span className="nowrap">{formatDuration(transfers.uploadMs)}</span> to the device and{" "}
          <span className="nowrap">{formatDuration(transfers.downloadMs)}</span> back.
        </p>
      )}
    </>
  );
});
