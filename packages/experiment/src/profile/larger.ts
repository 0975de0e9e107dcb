import type { ClDocument, Larger, Peaks, ProfiledLaunch, Setup, Size } from "@clplay/protocol";
import { limits } from "@clplay/protocol/limits";
import { stepMs, sum } from "../data/index.ts";
import { LEAST_LAUNCHES } from "./roofline.ts";

/** An offer must not lead to a run that takes long. */
const MOST_MS = 1000;
const MOST_BYTES = limits.runBytes / 8;

interface Run {
  /** As the user has it, without proposals. */
  document: ClDocument;
  /** Those of the document and of its options. */
  defines: Map<string, string>;
  setup: Setup;
  launches: ProfiledLaunch[];
  /** Of all buffers. */
  bytes: number;
  mostBytes: number;
  peaks: Peaks;
}

const uses = (sizes: (Size | undefined)[], name: string) =>
  sum(sizes.map((size) => `${size}`.split(/\W+/).filter((word) => word === name).length));

/** The doublings of a length that take the run clear of the launch's cost and of the cache, if the buffers grow by its `power`. */
function doublings({ launches, bytes, mostBytes, peaks }: Run, power: number): number {
  const ms = Math.max(...launches.map(stepMs));
  const allMs = sum(launches.map((launch) => stepMs(launch) * launch.steps));
  const asked = sum(launches.map(({ bytesRead, steps }) => bytesRead / steps));
  // A kernel that reads its data many times, such as a product, is likely to grow by one power more.
  const timePower = power + Number(asked > 8 * bytes);
  const isEnough = (times: number) =>
    (ms - peaks.launchMs) * 2 ** (power * times) >= 2 * LEAST_LAUNCHES * peaks.launchMs &&
    bytes * 2 ** (power * times) >= 4 * peaks.cacheBytes;
  const isAllowed = (times: number) =>
    bytes * 2 ** (power * times) <= Math.min(MOST_BYTES, mostBytes) &&
    Math.max(allMs / 10, allMs - peaks.launchMs) * 2 ** (timePower * times) <= MOST_MS;
  let times = 0;
  while (!isEnough(times) && isAllowed(times + 1)) times++;
  return times;
}

/** Nothing where the run is large enough, or where its data or what is expected of it would not follow. */
export function largerOf(run: Run): Larger | undefined {
  const { document, defines, setup, launches } = run;
  const longest = launches.reduce((a, b) => (stepMs(b) > stepMs(a) ? b : a));
  const { kind, fitsCache } = longest.bound ?? {};
  const specs = Object.values(document.buffers ?? {});
  const isListed = specs.some(
    ({ init, expect }) => /^(values|file)$/.test(init?.kind ?? "") || expect?.values || expect?.file,
  );
  if ((kind !== "launch" && (!fitsCache || kind === "arithmetic")) || isListed || run.bytes === 0) return undefined;

  const powers = [...defines]
    .filter(([, value]) => /^[1-9]\d*$/.test(value))
    .map(([name, value]) => ({
      name,
      value: Number(value),
      power: Math.max(0, ...specs.map(({ count, shape = [] }) => uses([count, ...shape], name))),
    }));
  const [length] = powers.filter(({ power }) => power > 0).sort((a, b) => b.value ** b.power - a.value ** a.power);
  if (length) {
    const times = doublings(run, length.power);
    return times > 0 ? { defines: { [length.name]: String(length.value * 2 ** times) } } : undefined;
  }
  // Proposed buffers and lengths follow the global size.
  const isOpen =
    setup.launches.length === 1 &&
    specs.every(({ count, shape }) => count === undefined && !shape) &&
    !document.launches?.[0]?.args?.some(({ value, expr }) => Number.isInteger(value) || expr !== undefined);
  const times = isOpen ? doublings(run, longest.global.length) : 0;
  return times > 0 ? { global: longest.global.map((size) => size * 2 ** times) } : undefined;
}
