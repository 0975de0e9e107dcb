import { buildProgram, type Handle, type OpenDevice, releaseProgram } from "@clplay/cl-core";
import { attempt, call, create, words } from "@clplay/cl-core/native/api";
import { hardwareOf } from "@clplay/cl-core/native/hardware";
import { queueOf } from "@clplay/cl-core/native/queue";
import { stopwatchOf } from "@clplay/cl-core/native/stopwatch";
import { summarize } from "@clplay/experiment/data";
import type { Device, Peaks } from "@clplay/protocol";
import { ClplayError } from "@clplay/protocol/errors";
import { deviceAt } from "../driver.ts";
import { CHAINS, peakKernels, STREAMS, UNROLLED } from "./kernels.ts";

const MiB = 2 ** 20;
const READ_WRITE = 1;
/** Long enough to hide a launch's cost, and short enough to fall between another program's turns. */
const LAUNCH_MS = 8;
const BUDGET_MS = { rate: 150, window: 15 };
const LAUNCH_SAMPLES = 25;
/** Reads this much faster than those of the whole buffer have come from a cache. */
const CACHED = 1.25;
const LEAST_OF_CORES = 0.5;

const powerBelow = (limit: number) => 2 ** Math.floor(Math.log2(limit));

/** Anything else that the machine does can only add time. */
function quickest(budgetMs: number, launch: () => number): number {
  const end = performance.now() + budgetMs;
  let least = Math.min(launch(), launch());
  while (performance.now() < end) least = Math.min(least, launch());
  return least;
}

function withCoresUsed(measure: () => number): [result: number, cores: number] {
  const [startedAt, before] = [performance.now(), process.cpuUsage()];
  const result = measure();
  const { user, system } = process.cpuUsage(before);
  return [result, (user + system) / 1000 / (performance.now() - startedAt)];
}

class Bench {
  private readonly kernels = new Map<string, Handle>();
  readonly groupSize: number;

  constructor(
    private readonly device: OpenDevice,
    private readonly facts: Device,
    private readonly program: Handle,
    private readonly buffer: Handle,
  ) {
    this.groupSize = facts.type === "cpu" ? 1 : powerBelow(Math.min(256, facts.maxWorkGroupSize));
  }

  launch(name: string, groups: number, laps: number, last: number): number {
    const kernel = this.kernels.get(name) ?? create("clCreateKernel", this.program, name);
    this.kernels.set(name, kernel);
    for (const [at, value] of [words(this.buffer), Uint32Array.of(laps), Uint32Array.of(last)].entries())
      call("clSetKernelArg", kernel, at, value.byteLength, value);
    const [global, local] = [words(groups * this.groupSize), words(this.groupSize)];
    return stopwatchOf(this.device).kernel((event) =>
      call("clEnqueueNDRangeKernel", queueOf(this.device), kernel, 1, null, global, local, 0, null, event),
    );
  }

  gigaflops(scalar: string, width: number): number {
    const groups = 32 * this.facts.computeUnits;
    const launch = (laps: number) => this.launch(`in_${scalar}`, groups, laps, 1000);
    let laps = 1;
    while (laps < 2 ** 24 && Math.min(launch(laps), launch(laps)) < LAUNCH_MS / 4) laps *= 4;
    const flops = 2 * CHAINS * UNROLLED * width * laps * groups * this.groupSize;
    return flops / quickest(BUDGET_MS.rate, () => launch(laps)) / 1e6;
  }

  /** Reads so many bytes in all, from a window at the buffer's start. */
  gigabytes(bytes: number, window: number, width: number, budgetMs: number): number {
    const lapBytes = STREAMS * 4 * width;
    const laps = this.groupSize > 1 ? 4 : Math.ceil(MiB / lapBytes);
    const groups = Math.ceil(bytes / lapBytes / laps / this.groupSize);
    const launch = () => this.launch("read", groups, laps, window / lapBytes);
    return (groups * this.groupSize * laps * lapBytes) / quickest(budgetMs, launch) / 1e6;
  }

  launchCost(): Pick<Peaks, "launchMs" | "roundTripMs"> {
    const samples = Array.from({ length: LAUNCH_SAMPLES }, () => {
      const before = performance.now();
      return [this.launch("in_float", 1, 0, 1), performance.now() - before];
    });
    const median = (at: number) => summarize(samples.map((sample) => sample[at] ?? 0)).medianMs;
    return { launchMs: median(0), roundTripMs: median(1) };
  }

  release(): void {
    for (const kernel of this.kernels.values()) attempt("clReleaseKernel", kernel);
    attempt("clReleaseMemObject", this.buffer);
    releaseProgram(this.program);
  }
}

export function measurePeaks(facts: Device): Peaks {
  const device = deviceAt(facts);
  const { cacheBytes: reported, vectorWidths, lanes, banks } = hardwareOf(device);
  const widths = { ...vectorWidths, read: facts.type === "cpu" ? 16 : 4 };
  const { program, build } = buildProgram(device, { kind: "source", text: peakKernels(widths) }, "");
  if (!program) throw new ClplayError("failed", `The driver does not build the kernels that measure it: ${build.log}`);
  const wanted = facts.type === "gpu" ? 1024 * MiB : Math.min(1024 * MiB, Math.max(256 * MiB, 8 * reported));
  const bytes = powerBelow(Math.min(wanted, facts.maxAllocationBytes, facts.globalMemoryBytes / 4));
  const buffer = create("clCreateBuffer", device.context, READ_WRITE, bytes, null);
  const bench = new Bench(device, facts, program, buffer);
  try {
    const ones = new Float32Array(32).fill(1);
    call("clEnqueueFillBuffer", queueOf(device), buffer, ones, ones.byteLength, 0, bytes, 0, null, null);
    const gigabytesPerSecond = bench.gigabytes(bytes, bytes, widths.read, BUDGET_MS.rate);
    // NVIDIA reports the sum of its first-level caches, a tenth of the second level.
    let window = bytes / 4;
    const isCached = () => bench.gigabytes(bytes, window, widths.read, BUDGET_MS.window) > CACHED * gigabytesPerSecond;
    while (window > Math.max(reported, MiB / 8) && !isCached()) window /= 2;
    // This also pays for the driver's making of the code, on one core.
    const launchCost = bench.launchCost();
    const [gigaflopsPerSecond, cores] = withCoresUsed(() => bench.gigaflops("float", widths.float));
    return {
      gigabytesPerSecond,
      gigaflopsPerSecond,
      doubleGigaflopsPerSecond: widths.double ? bench.gigaflops("double", widths.double) : undefined,
      ...launchCost,
      wasBusy: facts.type === "cpu" && cores < LEAST_OF_CORES * facts.computeUnits,
      cacheBytes: Math.max(reported, window),
      lanes: lanes || undefined,
      banks: banks || undefined,
      measuredAt: new Date().toISOString(),
    };
  } finally {
    bench.release();
  }
}
