import { useEffect, useEffectEvent, useRef } from "react";
import uPlot from "uplot";
import { useUi } from "./context.ts";
import { useSize } from "./use-size.ts";

export const cssColour = (name: string) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

/** The readout wraps, and its room must not change as the pointer moves. */
const legendHeight = (series: number, width: number) =>
  7 + 23 * Math.ceil(series / Math.max(1, Math.floor(width / 185)));

const axisWidth: uPlot.Axis.Size = (_, labels) =>
  Math.max(56, ...(labels ?? []).map(({ length }) => 18 + 7.5 * length));

interface PlotProps {
  label: string;
  data: uPlot.AlignedData;
  /** Keeps it from being taller than wide, which would stretch points in a plane. */
  isPlane?: boolean;
  /** Called for each new chart, so that it sees the theme's present colours. */
  options(): Omit<uPlot.Options, "width" | "height">;
}

const compact = (value: number | null) =>
  value === null
    ? ""
    : Math.abs(value) >= 1e4 && Math.abs(value) < 1e15
      ? new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 6 }).format(value)
      : String(Number(value.toPrecision(6)));

export function Plot({ label, data, isPlane, options }: PlotProps) {
  const [sizeRef, { width, height: room }] = useSize();
  const height = isPlane ? Math.min(room, width) : room;
  const host = useRef<HTMLDivElement>(null);
  const theme = useUi().theme;
  const draw = useEffectEvent((size: { width: number; height: number }, shown: uPlot.AlignedData, _theme: string) => {
    const line = { stroke: cssColour("border"), width: 1 };
    const axis: uPlot.Axis = {
      stroke: cssColour("muted"),
      grid: line,
      ticks: line,
      values: (_, ticks) => ticks.map(compact),
    };
    return (
      host.current &&
      new uPlot(
        {
          ...size,
          axes: [
            { ...axis, size: 30, space: 70 },
            { ...axis, size: axisWidth },
          ],
          ...options(),
        },
        shown,
        host.current,
      )
    );
  });
  useEffect(() => {
    const legend = legendHeight(data.length, width);
    const chart = width > 0 ? draw({ width, height: Math.max(60, height - legend) }, data, theme) : undefined;
    return () => chart?.destroy();
  }, [width, height, data, theme]);
  return (
    <div className="plot" ref={sizeRef}>
      <div ref={host} role="img" aria-label={label} />
    </div>
  );
}
