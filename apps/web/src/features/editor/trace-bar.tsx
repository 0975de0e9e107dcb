import { describeItem, lapsOf } from "@clplay/experiment/trace";
import {
  ArrowDownToDot,
  ArrowUpFromDot,
  ChevronLeft,
  ChevronRight,
  type LucideIcon,
  RedoDot,
  TextCursor,
  UndoDot,
  X,
} from "lucide-react";
import { Button, IconButton } from "@/ui/button.tsx";
import { withQuotes } from "@/ui/code-marks.ts";
import { WithCode } from "@/ui/pieces.tsx";
import { usePage, useRevision, useSlice } from "../hooks.ts";
import type { Models } from "./models.ts";
import { TRACE_KEYS } from "./trace.ts";

const STEPS = {
  "Step back": UndoDot,
  "Step over": RedoDot,
  "Step into": ArrowDownToDot,
  "Step out": ArrowUpFromDot,
  "Step to the cursor": TextCursor,
} as const;

export function TraceBar({ models }: { models: Models }) {
  const store = usePage();
  const { shown, cursor, isBusy, error } = useSlice("tracing");
  const isOld = useRevision() !== shown?.revision;
  const button = (label: keyof typeof TRACE_KEYS, icon: LucideIcon) => (
    <IconButton
      key={label}
      label={label}
      title={`${label} (${TRACE_KEYS[label][0]})`}
      icon={icon}
      onClick={() => TRACE_KEYS[label][1](store, models)}
    />
  );
  const [lap] = lapsOf(shown?.spans.spanOf[cursor]);
  const count = lap?.parent && shown?.spans.iterationCountOf(lap.parent);
  const iteration = lap && shown?.spans.iterationOf(lap);
  const caveat = shown?.recorded.diagnostics[0]?.message;
  const told = isBusy ? "Tracing…" : (error ?? (isOld ? "Run traces the changed text." : caveat));
  return (
    <div className="bar trace-bar" role="toolbar" aria-label="Trace">
      {shown && (
        <Button
          look="quiet"
          title="Its variables, steps and iterations"
          onClick={() => store.preferences.set({ runTab: "Trace" })}
        >
          Work-item {describeItem(shown.recorded.item)}
        </Button>
      )}
      {shown && !isOld && Object.entries(STEPS).map(([label, icon]) => button(label as keyof typeof STEPS, icon))}
      <span
        role="status"
        className={`grow clipped ${error ? "bad" : told === caveat && caveat ? "warn" : "muted"}`}
        title={told && withQuotes(told)}
      >
        {(told && <WithCode text={told} />) ??
          (shown &&
            `Step ${Math.min(cursor + 1, shown.spans.count).toLocaleString("en")} of ${shown.spans.count.toLocaleString("en")}`)}
      </span>
      {!isOld && iteration !== undefined && count !== undefined && (
        <>
          {button("Previous iteration", ChevronLeft)}
          <span className="nowrap">{iteration > count ? "Loop's end" : `Iteration ${iteration}`}</span>
          {button("Next iteration", ChevronRight)}
        </>
      )}
      {button("Close the trace", X)}
    </div>
  );
}
