import { formatDuration } from "@clplay/experiment/data";
import { type Run, speedAgainst, totalMs } from "@/state/runs.ts";
import { Button } from "@/ui/button.tsx";
import { Empty, plural, Scroller, Table } from "@/ui/pieces.tsx";
import { Verdict } from "@/ui/verdict.tsx";
import { usePage, useSlice } from "../hooks.ts";
import { CompareButtons, Comparison } from "./comparison.tsx";
import { PinButton } from "./output.tsx";

const kernelsOf = ({ result }: Run) =>
  [...new Set((result.setup?.launches ?? result.launches).map(({ kernel }) => kernel))].join(", ");

const howItRan = ({ isCheck, profile, device }: Run) =>
  `${isCheck ? "Check " : profile ? "Profile " : ""}on ${device?.name}`;

/** A run that failed is never called faster. */
function besidePin(run: Run, pinned: Run) {
  if (run === pinned) return "pinned";
  const speed = run.result.ok ? speedAgainst(run, pinned) : undefined;
  return speed?.doubt ?? speed?.text;
}

function EarlierRuns() {
  const { runs, comparing } = usePage();
  const { history, pinned } = useSlice("runs");
  const { chosen } = useSlice("comparing");
  return (
    <Table label="History" headings={["No.", "Outcome", "Time", "Pin", "Compare"]}>
      {[...new Set([...history, ...(pinned ? [pinned] : [])])].map((run) => (
        <tr key={run.number}>
          <td>
            <Button look="quiet" aria-label={`Show result ${run.number}`} onClick={() => runs.show(run)}>
              {run.number}
            </Button>
          </td>
          <td className="fills">
            <div className="clipped" title={kernelsOf(run)}>
              <Verdict result={run.result} /> <span className="mono">{kernelsOf(run)}</span>
            </div>
            <div className="muted clipped" title={howItRan(run)}>
              {howItRan(run)}
            </div>
          </td>
          <td>
            <div className="nowrap">{run.result.runId && formatDuration(totalMs(run.result))}</div>
            {pinned && <div className="muted nowrap">{besidePin(run, pinned)}</div>}
          </td>
          <td>
            <PinButton run={run} isBare />
          </td>
          <td>
            <input
              type="checkbox"
              aria-label={`Compare run ${run.number}`}
              checked={chosen.includes(run.number)}
              onChange={(event) => comparing.choose(run.number, event.target.checked)}
            />
          </td>
        </tr>
      ))}
    </Table>
  );
}

export function RunHistory() {
  const count = useSlice("runs").history.length;
  const lost = useSlice("runs", (state) => state.lost);
  const isComparing = useSlice("comparing", ({ comparison }) => comparison !== undefined);
  return (
    <Scroller label="Earlier results">
      <CompareButtons hasRuns={count > 1} />
      <Comparison />
      {count > 0 && <EarlierRuns />}
      {lost > 0 && (
        <p className="footnote">
          {plural(lost, "run")} did not survive the reload: too large, or with data that has since changed.
        </p>
      )}
      {count === 0 && !isComparing && (
        <Empty>Earlier runs are listed here. Pin one, edit and run again to see what changed.</Empty>
      )}
    </Scroller>
  );
}
