import { type Diagnostic, placeOf } from "@clplay/protocol";
import { CircleX, Info, TriangleAlert } from "lucide-react";
import { memo } from "react";
import { numbered } from "./pieces.tsx";

const ICONS = { error: CircleX, warning: TriangleAlert, note: Info };
/** More would slow down typing, and the first ones are those to mend. */
const MOST_SHOWN = 200;

type OnSelect = (diagnostic: Diagnostic) => void;

function Problem({ diagnostic, onSelect }: { diagnostic: Diagnostic; onSelect: OnSelect }) {
  const { severity, message, hint, count = 1 } = diagnostic;
  const Icon = ICONS[severity];
  return (
    <li className={`problem ${severity}`}>
      <button type="button" onClick={() => onSelect(diagnostic)}>
        <Icon size={14} role="img" aria-label={severity} aria-hidden={false} />
        <span>
          {message}
          {count > 1 && <span className="tag">{count} times</span>} <span className="place">{placeOf(diagnostic)}</span>
          {hint && <span className="hint">{hint}</span>}
        </span>
      </button>
    </li>
  );
}

export const ProblemList = memo(
  ({ label, diagnostics, onSelect }: { label: string; diagnostics: Diagnostic[]; onSelect: OnSelect }) => (
    <ul className="problems" aria-label={label}>
      {numbered(diagnostics.slice(0, MOST_SHOWN)).map(([at, diagnostic]) => (
        <Problem key={at} diagnostic={diagnostic} onSelect={onSelect} />
      ))}
      {diagnostics.length > MOST_SHOWN && (
        <li className="muted">The log has {diagnostics.length - MOST_SHOWN} more.</li>
      )}
    </ul>
  ),
);
