import { type Diagnostic, placeOf } from "@clplay/protocol";
import { CircleX, Footprints, Info, TriangleAlert } from "lucide-react";
import { memo } from "react";
import { Button } from "./button.tsx";
import { numbered, WithCode } from "./pieces.tsx";
import { problemRows } from "./problem-rows.ts";

const ICONS = { error: CircleX, warning: TriangleAlert, note: Info };
/** More would slow down typing, and the first ones are those to mend. */
const MOST_SHOWN = 200;

interface Actions {
  onSelect(diagnostic: Diagnostic): void;
  /** For those that name a work-item. */
  onTrace?(diagnostic: Diagnostic): unknown;
}

function Problem({ diagnostic, hint, isBrief, onSelect, onTrace }: Actions & ReturnType<typeof problemRows>[number]) {
  const { severity, message, count = 1 } = diagnostic;
  const Icon = ICONS[severity];
  return (
    <li className={`problem ${severity} ${isBrief ? "brief" : ""}`}>
      <button type="button" onClick={() => onSelect(diagnostic)}>
        <Icon size={14} role="img" aria-label={severity} aria-hidden={false} />
        <span>
          <span className={isBrief ? "clipped" : undefined}>
            <WithCode text={message} />
          </span>
          {count > 1 && !isBrief && <span className="tag">{count} times</span>}{" "}
          <span className="place">{placeOf(diagnostic)}</span>
          {hint && (
            <span className="hint">
              <WithCode text={hint} />
            </span>
          )}
        </span>
      </button>
      {onTrace && diagnostic.workItem && (
        <Button look="quiet" icon={Footprints} onClick={() => onTrace(diagnostic)}>
          Trace
        </Button>
      )}
    </li>
  );
}

export const ProblemList = memo(
  ({
    label,
    diagnostics,
    brief,
    ...actions
  }: Actions & { label: string; diagnostics: Diagnostic[]; brief?: Diagnostic[] }) => (
    <ul className="problems" aria-label={label}>
      {numbered(problemRows(diagnostics.slice(0, MOST_SHOWN), brief)).map(([at, row]) => (
        <Problem key={at} {...row} {...actions} />
      ))}
      {diagnostics.length > MOST_SHOWN && (
        <li className="muted">The log has {diagnostics.length - MOST_SHOWN} more.</li>
      )}
    </ul>
  ),
);
