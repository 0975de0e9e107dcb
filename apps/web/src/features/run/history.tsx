import { formatDuration } from "@clplay/experiment/data";
import { Button } from "@/ui/button.tsx";
import { Empty, Scroller, Table } from "@/ui/pieces.tsx";
import { prefer } from "../shell/preferences.ts";
import { describeOutcome, PinButton } from "./output.tsx";
import { describeSpeed } from "./pinned.tsx";
import { type Run, totalMs, useRuns } from "./store.ts";

function show(shown: Run) {
  useRuns.setState({ shown, ended: undefined });
  prefer({ runTab: "Output" });
}

export function RunHistory() {
  const { history, pinned } = useRuns();
  if (history.length === 0)
    return <Empty>Earlier runs are listed here. Pin one, edit and run again to see what changed.</Empty>;
  return (
    <Scroller label="Earlier results">
      <Table label="History" headings={["No.", "Outcome", "Time", "Against pinned", "Pin"]}>
        {[...new Set([...history, ...(pinned ? [pinned] : [])])].map((run) => (
          <tr key={run.number}>
            <td>
              <Button look="quiet" aria-label={`Show result ${run.number}`} onClick={() => show(run)}>
                {run.number}
              </Button>
            </td>
            <td title={run.device?.name}>
              <span className={run.result.ok ? "good" : "bad"}>{describeOutcome(run)}</span>{" "}
              <span className="muted">{run.device?.suffix}</span>
            </td>
            <td className="nowrap">{run.result.runId && formatDuration(totalMs(run.result))}</td>
            <td>{pinned && pinned !== run && run.result.runId && describeSpeed(run, pinned)}</td>
            <td>
              <PinButton run={run} />
            </td>
          </tr>
        ))}
      </Table>
    </Scroller>
  );
}
