import { formatDuration } from "@clplay/experiment/data";
import { compileOnlyName, firstError, formatBytes } from "@clplay/protocol";
import { describeStatus } from "@clplay/protocol/status";
import type { Attempt, BuildVerdict } from "@/state/builds.ts";
import { mayBuild } from "@/state/drafts/draft.ts";
import { withQuotes } from "@/ui/code-marks.ts";
import { plural, WithCode } from "@/ui/pieces.tsx";
import { useDraft, useIsConnected, useRevision, useSlice, useUnusedFiles } from "../hooks.ts";

export const describeFailure = ({ status, diagnostics }: BuildVerdict) =>
  status === null ? (firstError(diagnostics) ?? "") : describeStatus(status);

function describeAttempt(attempt: Attempt): [tone: string, word: string, details?: string] {
  if (attempt.state === "building") return ["muted", "Building…"];
  if (attempt.state === "ended") return ["warn", attempt.reason];
  const { verdict, binaryBytes } = attempt;
  if (!verdict.ok) return ["bad", "FAILED", describeFailure(verdict)];
  const { kernels, buildMs, cached } = verdict;
  const names =
    kernels.length > 0
      ? `${plural(kernels.length, "kernel")}: ${kernels.map(({ name }) => name).join(", ")}`
      : compileOnlyName(verdict.device) === undefined
        ? "no kernels"
        : "compile only: its code is under Binary";
  const binary = binaryBytes === undefined ? [] : [`binary ${formatBytes(binaryBytes)}`];
  return ["good", "SUCCESS", [`${formatDuration(buildMs)}${cached ? ", cached" : ""}`, ...binary, names].join(" · ")];
}

/** Only the driver says SUCCESS, and only of the present text. */
export function BuildStatus() {
  const revision = useRevision();
  const attempt = useSlice("builds", (state) => state.attempt);
  const isAllowed = useDraft(mayBuild);
  const isConnected = useIsConnected();
  const main = useDraft(({ document }) => document.main);
  const isElsewhere = useUnusedFiles().has(useDraft((draft) => draft.activeFile));
  const idle = !isConnected
    ? "Waiting for the agent"
    : !isAllowed
      ? "Waiting for you to press Build"
      : attempt
        ? "Changed since the last build"
        : "Not built yet";
  const [tone, word, details] = attempt?.revision === revision ? describeAttempt(attempt) : ["muted", idle];
  return (
    <div className="build-status" role="status" aria-label="Build status" title={details && withQuotes(details)}>
      <strong className={isElsewhere && tone === "good" ? "muted" : tone}>
        <WithCode text={word} />
      </strong>{" "}
      {isElsewhere && details !== undefined && `for ${main} · `}
      <WithCode text={details ?? ""} />
    </div>
  );
}
