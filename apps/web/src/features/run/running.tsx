import { useEffect, useState } from "react";
import type { Running } from "@/state/runs.ts";
import { Scroller } from "@/ui/pieces.tsx";
import { ProblemList } from "@/ui/problems.tsx";
import { usePage, useSlice } from "../hooks.ts";

export const KernelOutput = ({ text }: { text: string }) =>
  text && (
    <Scroller label="Kernel output" role="log" className="kernel-output">
      <pre>{text}</pre>
    </Scroller>
  );

export function RunningNote({ running: { isCheck, startedAt, progress, output } }: { running: Running }) {
  const { marks } = usePage();
  const [now, setNow] = useState(startedAt);
  const findings = useSlice("runs", (state) => state.findings);
  useEffect(() => {
    const timer = setInterval(() => setNow(performance.now()), 500);
    return () => clearInterval(timer);
  }, []);
  const hasSteps = progress !== undefined && progress.total > 1;
  const phase = progress?.phase ?? "Preparing";
  return (
    <>
      <div className="row padded">
        <span className="grow">
          {phase}
          {hasSteps && `, step ${progress.done + 1} of ${progress.total}`}…{" "}
          {now - startedAt > 1000 && `${Math.floor((now - startedAt) / 1000)} s`}
        </span>
        <progress aria-label={phase} max={progress?.total} value={hasSteps ? progress.done : undefined} />
      </div>
      {isCheck && now - startedAt > 5000 && (
        <p className="footnote">Smaller sizes check sooner. Cancel keeps what has been found.</p>
      )}
      {findings && <ProblemList label="Found so far" diagnostics={findings.diagnostics} onSelect={marks.reveal} />}
      <KernelOutput text={output} />
    </>
  );
}
