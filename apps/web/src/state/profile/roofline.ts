import { formatRate, rateOf } from "@clplay/experiment/data";
import { type Counts, formatBytes, type Peaks } from "@clplay/protocol";
import type { Run } from "../runs.ts";

export interface RoofPoint {
  role: "chosen" | "shown" | "pinned" | "earlier";
  kernel: string;
  text: string;
  x: number;
  y: number;
}

/** A roof that rises with `slope` until it is `top` high. */
export interface Roofline {
  units: { x: string; y: string };
  slope: number;
  top: number;
  slopeText: string;
  topText: string;
  /** A lower roof, for `double`. */
  double?: number;
  points: RoofPoint[];
}

interface Plotted {
  run: Run;
  counts: Counts[];
  role: "shown" | "pinned" | "earlier";
}

/** A launch with no flops has no place on the usual plot. Its roofs are the bandwidth and the cost of a launch. */
export function rooflineOf(all: Plotted[], chosen: number, peaks: Peaks): Roofline {
  const { gigabytesPerSecond, gigaflopsPerSecond, doubleGigaflopsPerSecond, launchMs } = peaks;
  const own = all.find(({ role }) => role === "shown")?.counts[chosen];
  const isArithmetic = (own?.flops ?? 0) > 0;
  const points = all.flatMap(({ run, counts, role }) =>
    counts.flatMap(({ kernel, flops, bytesRead, bytesWritten, steps, isExact }, at): RoofPoint | [] => {
      const [timed, bytes] = [run.result.launches[at], bytesRead + bytesWritten];
      const y = timed ? rateOf(isArithmetic ? flops : bytes, steps, timed) : 0;
      const x = isArithmetic ? flops / bytes : bytes / steps;
      if (!(x > 0 && y > 0 && Number.isFinite(x * y))) return [];
      const where = isArithmetic ? `GFLOP/s at ${formatRate(x)} flops a byte` : `GB/s on ${formatBytes(x)}`;
      const text = `${kernel}, ${role === "pinned" ? "pinned " : ""}run ${run.number}: ${isExact ? "" : "about "}${formatRate(y)} ${where}`;
      return { role: role === "shown" && at === chosen ? "chosen" : role, kernel, text, x, y };
    }),
  );
  const bandwidth = `${formatRate(gigabytesPerSecond)} GB/s`;
  return isArithmetic
    ? {
        units: { x: "flops a byte", y: "GFLOP/s" },
        slope: gigabytesPerSecond,
        top: gigaflopsPerSecond,
        slopeText: bandwidth,
        topText: `${formatRate(gigaflopsPerSecond)} GFLOP/s`,
        double: own?.doubleFlops ? doubleGigaflopsPerSecond : undefined,
        points,
      }
    : {
        units: { x: "bytes a launch", y: "GB/s" },
        slope: 1 / Math.max(launchMs, 1e-4) / 1e6,
        top: gigabytesPerSecond,
        slopeText: "launch cost",
        topText: bandwidth,
        points,
      };
}
