import { formatDuration } from "@clplay/experiment/data";
import { speedAgainst, totalMs } from "@/state/runs.ts";
import { Button } from "@/ui/button.tsx";
import { Empty, Scroller, Table } from "@/ui/pieces.tsx";
import { Verdict } from "@/ui/verdict.tsx";
import { usePage, useSlice } from "../hooks.ts";
import { PinButton } from "./output.tsx";

export function RunHistory() {
  const { runs } = usePage();
  const { history, pinned } = useSlice("runs");
  if (history.length === 0)
    return <Empty>Earlier runs are listed here. Pin one, edit and run again to see what changed.</Empty>;
  return (
    <Scroller label="Earlier results">
      <Table label="History" headings={["No.", "Outcome", "Time", "Against pinned", "Pin"]}>
        {[...new Set([...history, ...(pinned ? [pinned] : [])])].map((run) => (
          <tr key={run.number}>
            <td>
              <Button look="quiet" aria-label={`Show result ${run.number}`} onClick={() => runs.show(run)}>
                {run.number}
              </Button>
            </td>
            <td title={run.device?.name}>
              <Verdict result={run.result} /> <span className="muted">{run.device?.suffix}</span>
            </td>
            <td className="nowrap">{run.result.runId && formatDuration(totalMs(run.result))}</td>
            <td>{pinned && pinned !== run && speedAgainst(run, pinned)?.text}</td>
            <td>
              <PinButton run={run} />
            </td>
          </tr>
        ))}
      </Table>
    </Scroller>
  );
}
