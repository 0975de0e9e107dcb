import { Elements, StatsCollector } from "@clplay/experiment/data";
import { gridOf, rangeOf } from "@clplay/experiment/data-files";
import { type EventsOf, isPacked } from "@clplay/protocol";
import { useEffect, useEffectEvent, useMemo, useState } from "react";
import { Button } from "@/ui/button.tsx";
import { Pixels } from "./pixels.tsx";
import { pointsOf, ScatterPlot } from "./scatter.tsx";

type Frame = EventsOf<"run">["frame"];

const FRAME_MS = 33;

function pictureOf({ info, bytes }: Frame) {
  const elements = new Elements(info.layout, bytes.slice());
  const collector = new StatsCollector();
  collector.add(elements);
  const [width, height] = gridOf(info);
  return { info, elements, stats: collector.stats, width, height };
}

function FrameView({ frame, first }: { frame: Frame; first: Frame }) {
  const { view, layout } = frame.info;
  const picture = useMemo(() => pictureOf(frame), [frame]);
  const [low, high] = useMemo(() => rangeOf(pictureOf(first).stats), [first]);
  if (view === "image" || isPacked(view) || view === "heatmap")
    return (
      <Pixels label={`${frame.buffer} as it steps`} picture={picture} heatSlot={view === "heatmap" ? 0 : undefined} />
    );
  const reach = layout.slots.length > 1 ? 1.5 * Math.max(-low, high) : undefined;
  return <ScatterPlot name={frame.buffer} points={pointsOf(picture.elements)} reach={reach} />;
}

export function Animation({ frames, isComplete, onEnd }: { frames: Frame[]; isComplete: boolean; onEnd(): void }) {
  const [shown, setShown] = useState(0);
  const advance = useEffectEvent(() => (shown + 1 < frames.length ? setShown(shown + 1) : isComplete && onEnd()));
  useEffect(() => {
    const timer = setInterval(() => advance(), FRAME_MS);
    return () => clearInterval(timer);
  }, []);
  const [first] = frames;
  const frame = frames[shown] ?? first;
  if (!frame || !first) return null;
  return (
    <div className="buffers">
      <div className="row padded">
        <span className="grow">
          <span className="mono">{frame.buffer}</span> at step {frame.step}
        </span>
        <Button disabled={!isComplete} onClick={onEnd}>
          Skip to the end
        </Button>
      </div>
      <FrameView frame={frame} first={first} />
    </div>
  );
}
