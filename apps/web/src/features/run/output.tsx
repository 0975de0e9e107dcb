import { describeEvidence } from "@clplay/experiment/verdict";
import { Pin, PinOff } from "lucide-react";
import { useShallow } from "zustand/react/shallow";
import { ownDiagnostics, type Run } from "@/state/runs.ts";
import { Button, IconButton } from "@/ui/button.tsx";
import { Empty, Failure, WithCode } from "@/ui/pieces.tsx";
import { ProblemList } from "@/ui/problems.tsx";
import { Verdict } from "@/ui/verdict.tsx";
import { useDocument, usePage, useRevision, useSlice } from "../hooks.ts";
import { MistakenFields } from "./mistakes.tsx";
import { AgainstPinned } from "./pinned.tsx";
import { Profile, ProfileButton } from "./profile/profile.tsx";
import { KernelOutput, RunningNote } from "./running.tsx";
import { Timing } from "./timing.tsx";
import { Animation } from "./views/animation.tsx";
import { Buffers } from "./views/buffers.tsx";

export function PinButton({ run, isBare }: { run: Run; isBare?: boolean }) {
  const { runs } = usePage();
  const isPinned = useSlice("runs", ({ pinned }) => pinned === run);
  const label = isPinned ? "Unpin" : "Pin";
  const common = {
    icon: isPinned ? PinOff : Pin,
    disabled: !run.result.runId,
    onClick: () => runs.set({ pinned: isPinned ? undefined : run }),
  };
  return isBare ? (
    <IconButton label={label} {...common} />
  ) : (
    <Button look="quiet" title="Later results are compared with the pinned one" {...common}>
      {label}
    </Button>
  );
}

function Summary({ run, isReplaced }: { run: Run; isReplaced: boolean }) {
  const { marks, tracing } = usePage();
  const { result, device } = run;
  const pinned = useSlice("runs", (state) => state.pinned);
  const evidence = describeEvidence(result).join(" ");
  const revision = useRevision();
  const isOld = useDocument((document) => document !== run.document) || revision !== run.revision;
  return (
    <>
      <div className="row padded">
        {isReplaced ? (
          <strong className="muted nowrap">Running…</strong>
        ) : (
          <strong>
            <Verdict result={result} />
          </strong>
        )}
        <span className="grow clipped muted" title={device?.name}>
          on {device?.name}
        </span>
        {isOld && <span className="tag warn">before the {run.isRestored ? "reload" : "last change"}</span>}
        <PinButton run={run} />
      </div>
      {evidence && (
        <p className="footnote">
          <WithCode text={evidence} />
        </p>
      )}
      <ProblemList
        label="Faults"
        diagnostics={ownDiagnostics(result)}
        onSelect={marks.reveal}
        onTrace={tracing.traceFinding}
      />
      {pinned && pinned !== run && result.runId && <AgainstPinned run={run} pinned={pinned} />}
      {result.launches.length > 0 && (
        <Timing result={result}>
          {device?.type !== "simulator" && <ProfileButton isAtHand={!!run.profile && !isOld} />}
        </Timing>
      )}
      {run.profile && <Profile run={run} profile={run.profile} />}
      <KernelOutput text={result.output} />
    </>
  );
}

export function RunOutput() {
  const { runs } = usePage();
  const { isRunning, running, ended, shown, frames } = useSlice(
    "runs",
    useShallow(({ running, ended, shown, frames }) => ({
      isRunning: running !== undefined,
      running: running?.isSlow || !shown ? running : undefined,
      ended,
      shown,
      frames,
    })),
  );
  if (ended) {
    return (
      <div className="scroller">
        <Failure>
          <WithCode text={ended.reason} />
        </Failure>
        <MistakenFields />
        <KernelOutput text={ended.output} />
      </div>
    );
  }
  if (!running && !shown)
    return (
      <Empty>
        Press <strong>Run</strong> to launch the kernel. Its buffers, scalars and sizes are filled in from its
        signature, and you can change them under Arguments.
      </Empty>
    );
  return (
    <div className="scroller output">
      <div>{running ? <RunningNote running={running} /> : shown && <Summary run={shown} isReplaced={isRunning} />}</div>
      {frames.length > 0 && (
        <Animation frames={frames} isComplete={!isRunning} onEnd={() => runs.set({ frames: [] })} />
      )}
      {frames.length === 0 && !running && shown?.result.runId && (
        <Buffers runId={shown.result.runId} buffers={shown.result.buffers} setup={shown.result.setup} />
      )}
    </div>
  );
}
