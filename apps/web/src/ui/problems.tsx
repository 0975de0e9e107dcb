import { type Diagnostic, placeOf } from "@clplay/protocol";
import { CircleX, Footprints, Info, TriangleAlert } from "lucide-react";
import { memo } from "react";
import { Button } from "./button.tsx";
import { numbered, WithCode } from "./pieces.tsx";

const ICONS = { error: CircleX, warning: TriangleAlert, note: Info };
/** More would slow down typing, and the first ones are those to mend. */
const MOST_SHOWN = 200;

interface Actions {
  onSelect(diagnostic: Diagnostic): void;
  /** For those that name a work-item. */
  onTrace?(diagnostic: Diagnostic): unknown;
}

function Problem({ diagnostic, onSelect, onTrace }: Actions & { diagnostic: Diagnostic }) {
  const { severity, message, hint, count = 1 } = diagnostic;
  const Icon = ICONS[severity];
  return (
    <li className={`problem ${severity}`}>
      <button type="button" onClick={() => onSelect(diagnostic)}>
        <Icon size={14} role="img" aria-label={severity} aria-hidden={false} />
        <span>
          <WithCode text={message} />
          {count > 1 && <span className="tag">{count} times</span>} <span className="place">{placeOf(diagnostic)}</span>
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
  ({ label, diagnostics, ...actions }: Actions & { label: string; diagnostics: Diagnostic[] }) => (
    <ul className="problems" aria-label={label}>
      {numbered(diagnostics.slice(0, MOST_SHOWN)).map(([at, diagnostic]) => (
        <Problem key={at} diagnostic={diagnostic} {...actions} />
      ))}
      {diagnostics.length > MOST_SHOWN && (
        <li className="muted">The log has {diagnostics.length - MOST_SHOWN} more.</li>
      )}
    </ul>
  ),
);
