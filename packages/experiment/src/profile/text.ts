import {
  type AccessProfile,
  type Counts,
  type Device,
  formatBytes,
  type LaneModel,
  type Larger,
  type LineProfile,
  type Peaks,
  spaces,
  type Traffic,
} from "@clplay/protocol";
import { formatDuration, formatRate } from "../data/index.ts";

export const formatCount = (count: number) => count.toLocaleString("en");

const SHORT = { notation: "compact", maximumSignificantDigits: 3 } as const;

/** Such as 134M. G reads better than B beside bytes. */
export const formatShort = (count: number) =>
  count < 10_000 ? formatCount(count) : count.toLocaleString("en", SHORT).replace("B", "G");

export const formatRatio = (value = 0) => formatCount(Number(value.toFixed(value < 100 ? 1 : 0)));

export const describeTraffic = (traffic: Traffic) =>
  spaces.flatMap((space) => {
    const { read = 0, written = 0 } = traffic[space] ?? {};
    return read + written > 0 ? `${formatBytes(read + written)} ${space}` : [];
  });

type Modelled = Pick<LineProfile, "sectorsPerRequest" | "leastSectors" | "bankWays" | "activeLanes">;

/** What the model says of a line or an access. */
export const describeLanes = (
  { sectorsPerRequest, leastSectors, bankWays, activeLanes }: Modelled,
  { lanes }: LaneModel,
) =>
  [
    sectorsPerRequest &&
      `${formatRatio(sectorsPerRequest)} sector${sectorsPerRequest === 1 ? "" : "s"} (least ${formatRatio(leastSectors)})`,
    bankWays && (bankWays < 1.05 ? "no bank conflict" : `${formatRatio(bankWays)}-way bank conflict`),
    activeLanes && `${formatRatio(activeLanes)} of ${lanes} lanes`,
  ].filter((part) => typeof part === "string");

/** A line's figures by its worst accesses, which are those that advice names. */
export function worstOf({ accesses, activeLanes }: LineProfile): Modelled {
  const excessOf = ({ sectorsPerRequest = 0, leastSectors = 1 }: AccessProfile) => sectorsPerRequest / leastSectors;
  const { sectorsPerRequest, leastSectors } = accesses.toSorted((a, b) => excessOf(b) - excessOf(a))[0] ?? {};
  const bankWays = Math.max(0, ...accesses.map((access) => access.bankWays ?? 0)) || undefined;
  return { sectorsPerRequest, leastSectors, bankWays, activeLanes };
}

export const describeAccess = (access: AccessProfile, model: LaneModel) =>
  `${access.text}, ${access.writes ? "written" : "read"}: ${describeLanes(access, model).join(", ")}`;

export function describeCounts({
  flops,
  doubleFlops,
  functions,
  bytesRead,
  bytesWritten,
  steps,
  isExact,
}: Counts): string {
  const parts = [
    `${formatCount(flops)} flops${doubleFlops > 0 ? ` (${formatCount(doubleFlops)} in double)` : ""}`,
    ...(functions > 0 ? [`${formatCount(functions)} other math functions`] : []),
    `${formatBytes(bytesRead)} read and ${formatBytes(bytesWritten)} written in global memory`,
  ];
  return `${isExact ? "" : "About "}${parts.join(", ")}${steps > 1 ? `, over ${formatCount(steps)} steps` : ""}`;
}

export function describeMethod(
  launches: Counts[],
  { lanes, banks, bankBytes }: LaneModel,
  type?: Device["type"],
): string {
  const counts = launches.every(({ isExact }) => isExact) ? "Counts are exact" : "Counts are estimates";
  return `${counts}, and describe the source before optimisation. Sectors, bank conflicts and lanes come from a sample of work-groups and a model of ${lanes} lanes and ${banks} banks of ${bankBytes} bytes${type === "gpu" ? "" : ", and predict a GPU, not this device"}.`;
}

export function describePeaks(peaks: Peaks): string {
  const { gigabytesPerSecond, gigaflopsPerSecond, doubleGigaflopsPerSecond: double, launchMs, roundTripMs } = peaks;
  return `Peaks, measured on ${peaks.measuredAt.slice(0, 10)}: ${formatRate(gigabytesPerSecond)} GB/s, ${formatRate(gigaflopsPerSecond)} GFLOP/s${double ? ` (${formatRate(double)} in double)` : ""}, and ${formatDuration(launchMs)} a launch (${formatDuration(roundTripMs)} with the wait for it).${peaks.wasBusy ? " The processor was busy then, so they are too low: measure them again." : ""}`;
}

export const describeLarger = ({ defines = {}, global }: Larger) =>
  global
    ? `a global size of ${global.join("×")}`
    : Object.entries(defines)
        .map(([name, value]) => `${name} = ${value}`)
        .join(", ");
