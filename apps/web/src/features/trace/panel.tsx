import { describeTraced } from "@clplay/experiment/trace";
import { Button } from "@/ui/button.tsx";
import { Empty, Failure, WithCode } from "@/ui/pieces.tsx";
import { ProblemList } from "@/ui/problems.tsx";
import { Tabs } from "@/ui/tabs.tsx";
import { useDocument, usePage, useRevision, useSlice } from "../hooks.ts";
import { AimFields, ChoiceFields, LiveFields } from "./choice.tsx";
import { Iterations, Steps } from "./tables.tsx";
import { Variables } from "./variables.tsx";

const VIEWS = { Variables, Steps, Iterations };

function Difference() {
  const { tracing } = usePage();
  const other = useSlice("tracing", (state) => state.other);
  if (!other) return null;
  const event = other.pairing?.firstDifference;
  return (
    <p className="callout breakable">
      <WithCode text={other.pairing?.describe(other.name) ?? `It was not traced ${other.name}. ${other.error}`} />{" "}
      {event !== undefined && <Button onClick={() => tracing.move((spans) => spans.stepOf(event))}>Go there</Button>}
    </p>
  );
}

export function TracePanel() {
  const { tracing, marks } = usePage();
  const { shown, error, isBusy, view, choice } = useSlice("tracing");
  const revision = useRevision();
  const isOld = useDocument((document) => document !== shown?.document) || revision !== shown?.revision;
  const View = VIEWS[view];
  return (
    <div className="scroller output">
      <ChoiceFields />
      {(shown?.recorded.truncated || choice?.aim) && <AimFields />}
      {error && <Failure>{error}</Failure>}
      {!shown && !error && (
        <Empty>
          {isBusy
            ? "Tracing…"
            : "Type a work-item's id, or click a value or a pixel under Output. Its values then show beside the source."}
        </Empty>
      )}
      {shown && (
        <>
          <p className="footnote">
            {describeTraced(shown.recorded)}.{isOld && <span className="tag warn">before the last change</span>}
          </p>
          <ProblemList label="Caveats" diagnostics={shown.recorded.diagnostics} onSelect={marks.reveal} />
          <LiveFields />
          <Difference />
          <div className="buffers">
            <div className="row padded">
              <Tabs
                label="Trace views"
                look="chips"
                tabs={Object.keys(VIEWS).map((id) => ({ id: id as typeof view }))}
                selected={view}
                onSelect={(chosen) => tracing.set({ view: chosen })}
              />
            </div>
            {shown.spans.count > 0 ? (
              <View spans={shown.spans} />
            ) : (
              <Empty>This work-item has no step where the trace is aimed.</Empty>
            )}
          </div>
        </>
      )}
    </div>
  );
}
