import { Download } from "lucide-react";
import { Button } from "@/ui/button.tsx";
import { Scroller, WithCode } from "@/ui/pieces.tsx";
import { ProblemList } from "@/ui/problems.tsx";
import { useAnswerAge, usePage, useSlice, useVerdict } from "../hooks.ts";

const NO_PROBLEMS = {
  none: "Errors and warnings show here after a build.",
  present: "No errors or warnings.",
  earlier: "No compiler has checked the present text.",
};

const OldTag = () => <span className="tag warn">of an earlier text</span>;

function Problems() {
  const { marks } = usePage();
  const clangdFailure = useSlice("builds", (state) => state.clangdFailure);
  const { diagnostics, findings, isProvisional } = useSlice("marks");
  const age = useAnswerAge();
  return (
    <div className="column">
      <h3 className="caption">
        Problems {age === "earlier" && diagnostics.length > 0 && <OldTag />}{" "}
        {isProvisional && diagnostics.length > 0 && (
          <span className="tag" title="From clangd. The driver's verdict will replace them.">
            provisional
          </span>
        )}
      </h3>
      <div className="scroller">
        <ProblemList label="Problems" diagnostics={diagnostics} brief={findings} onSelect={marks.reveal} />
        {diagnostics.length === 0 && <p className="quiet-note">{NO_PROBLEMS[age]}</p>}
        {clangdFailure && (
          <p className="quiet-note" role="status">
            clangd gave no answer, so errors show only when the driver has built. <WithCode text={clangdFailure} />
          </p>
        )}
      </div>
    </div>
  );
}

function BuildLog() {
  const log = useSlice("builds", (state) => state.log);
  const age = useAnswerAge();
  return (
    <div className="column">
      <h3 className="caption">Log {age === "earlier" && log && <OldTag />}</h3>
      <Scroller label="Build log" role="log">
        {log.trim() ? (
          <pre>{log}</pre>
        ) : (
          <p className="quiet-note">
            {age === "present" ? "The compiler printed nothing." : "The compiler's own output shows here."}
          </p>
        )}
      </Scroller>
    </div>
  );
}

export const ProblemsAndLog = () => (
  <div className="halves">
    <Problems />
    <BuildLog />
  </div>
);

export function DownloadButton() {
  const { saving } = usePage();
  const verdict = useVerdict();
  return (
    <Button
      look="quiet"
      icon={Download}
      className="bare-on-phone"
      disabled={!verdict?.ok}
      onClick={() => saving.binary(verdict?.buildId ?? "", "raw")}
    >
      Download binary
    </Button>
  );
}
