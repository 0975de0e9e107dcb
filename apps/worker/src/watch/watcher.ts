import type { Handle, OpenDevice } from "@clplay/cl-core";
import { attempt, call, create, words } from "@clplay/cl-core/native/api";
import { product } from "@clplay/experiment/data";
import type { PlannedLaunch } from "@clplay/experiment/plan";
import type { WatchedLaunch, WatchJob } from "@clplay/jobs/watch";
import { limits } from "@clplay/protocol/limits";
import { EDGE_RANKS, FLAGS, HEADER, LAPS_PER_FUEL, LAUNCH, recordWords, SPARE_WORD } from "@clplay/source/watch/record";
import type { LoadedPlan } from "../run/loaded-plan.ts";
import { ScratchBuffer } from "./scratch-buffer.ts";
import { factsOf, globalShadowOf, localBytesOf } from "./shadows.ts";
import { TouchMap } from "./touches.ts";

/** A few work-groups leave most of a GPU idle, so a round says little about one much larger. */
const MOST_GROWTH = 16;
/** Generous, so that only a round far past its time runs out of fuel. */
const LAPS_PER_MS_AND_UNIT = { gpu: 4e6, other: 4e5 };
const SHADOW_SLOWDOWN = 8;
const LEAST_FUEL_MS = 250;

/** Launches rewritten kernels on a plan's buffers, a round of work-groups at a time, for as long as it may. */
export class Watcher {
  readonly launches: WatchedLaunch[] = [];
  readonly shadowBytes: number;
  private readonly kernels = new Map<number, { handle: Handle; lastMs?: number }>();
  private readonly buffers: Record<"record" | "global" | "local", ScratchBuffer>;
  private readonly record: Handle;
  private readonly touches: TouchMap[] = [];

  constructor(
    device: OpenDevice,
    private readonly job: WatchJob,
    private readonly loaded: LoadedPlan,
    private readonly program: Handle,
  ) {
    this.shadowBytes = Math.min(limits.shadowBytes, job.device.globalMemoryBytes / 4, job.device.maxAllocationBytes);
    this.buffers = {
      record: new ScratchBuffer(device),
      global: new ScratchBuffer(device),
      local: new ScratchBuffer(device),
    };
    let end = 4 * recordWords(job.layout);
    for (const launch of loaded.plan.launches) {
      const map = new TouchMap(launch, end, job.layout.touchGrain);
      this.touches.push(map);
      end = map.end;
    }
    this.record = this.buffers.record.cleared(end);
  }

  /** Returns the time that it took, and whether every work-group ran to its end. */
  watch(launch: PlannedLaunch, index: number, step: number, budgetMs: number): { ms: number; isWhole: boolean } {
    const { layout, device } = this.job;
    const { name = "", described = [], localBytes: declared = 0 } = new Map(layout.kernels).get(launch.kernel) ?? {};
    const kernel = this.kernels.get(index) ?? { handle: create("clCreateKernel", this.program, name) };
    this.kernels.set(index, kernel);
    const setExtra = (at: number, value: ArrayBufferView) =>
      call("clSetKernelArg", kernel.handle, launch.args.length + at, value.byteLength, value);

    // Global memory may take three quarters of the shadow. The rest is used again by each round's work-groups.
    const global = globalShadowOf(launch, layout.shadow.global && (this.shadowBytes * 0.75) / layout.shadow.global);
    let localBytes = layout.shadow.local && localBytesOf(launch, declared);
    const slots = Math.floor(this.shadowBytes / 4 / (localBytes * layout.shadow.local));
    this.loaded.setArguments(kernel.handle, launch, step, this.launches[index] !== undefined);
    setExtra(0, words(this.record));
    setExtra(1, words(this.buffers.global.cleared(global.bytes * layout.shadow.global)));
    const touches = this.touches[index];
    for (const [at, parameter] of described.entries()) {
      const argument = launch.args[parameter];
      setExtra(4 + at, words(...factsOf(argument, global.places), touches?.placeOf(argument) ?? 0, 0));
    }

    const lapsPerMs =
      (device.computeUnits * LAPS_PER_MS_AND_UNIT[device.type === "gpu" ? "gpu" : "other"]) /
      (layout.shadow.local ? SHADOW_SLOWDOWN : 1);
    const round = (firstRank: number, endRank: number) => {
      const values = new Uint32Array(16);
      const fuel = Math.min(
        2 ** 32 - 1,
        (this.header[HEADER.fuel] ?? 0) + (lapsPerMs * Math.max(budgetMs, LEAST_FUEL_MS)) / LAPS_PER_FUEL,
      );
      for (const [key, value] of Object.entries({
        firstRank,
        endRank,
        index,
        step,
        fuel,
        localBytes,
        globalBytes: global.bytes,
      }))
        values[LAUNCH[key as keyof typeof LAUNCH]] = value;
      if (launch.local) values.set([...launch.local, 1, 1].slice(0, 3), LAUNCH.localSize);
      const startedAt = performance.now();
      setExtra(2, words(this.buffers.local.cleared((endRank - firstRank) * localBytes * layout.shadow.local)));
      setExtra(3, values);
      this.loaded.enqueue(kernel.handle, launch);
      return performance.now() - startedAt;
    };

    // With no work-group chosen, a launch tells its sizes, and pays for any code that the driver makes late.
    if (!this.launches[index]) {
      round(0, 0);
      const sizes = (at: number) => [...this.header.subarray(at, at + launch.global.length)];
      this.launches[index] = {
        kernel: launch.kernel,
        local: sizes(HEADER.localSize),
        groups: sizes(HEADER.groupCounts),
        offset: launch.offset,
        watchedGroups: 0,
      };
    }
    const watched = this.launches[index];
    const groups = product(watched.groups);
    const ranks = EDGE_RANKS + groups;
    if (slots < (layout.needsAllGroups ? ranks : EDGE_RANKS)) localBytes = 0;
    const mostRanks = localBytes ? slots : Infinity;
    const isOneRound = layout.needsAllGroups || groups <= EDGE_RANKS || (kernel.lastMs ?? Infinity) < budgetMs;

    const groupsBefore = this.header[HEADER.groups] ?? 0;
    let [done, ms, size] = [0, 0, isOneRound ? ranks : EDGE_RANKS];
    while (size > 0 && !this.hasGivenUp) {
      size = Math.min(size, mostRanks, ranks - done);
      const roundMs = round(done, done + size);
      [done, ms] = [done + size, ms + roundMs];
      // The first round holds as few as three work-groups.
      const ran = done === EDGE_RANKS ? (this.header[HEADER.groups] ?? 0) - groupsBefore : size;
      const affordable = Math.floor((ran * (budgetMs - ms)) / roundMs);
      size =
        affordable >= ranks - done
          ? ranks - done
          : affordable < ran / 4
            ? 0
            : Math.min(affordable, Math.max(size, 1) * MOST_GROWTH);
    }
    const ran = (this.header[HEADER.groups] ?? 0) - groupsBefore;
    if (step === 0) watched.watchedGroups = this.hasGivenUp ? 0 : ran;
    const isWhole = ran === groups && !this.hasGivenUp;
    if (step === 0 && isWhole && touches?.isWhole) {
      const cells = this.buffers.record.read((touches.end - touches.start) / 4, touches.start);
      watched.touchedBytes = touches.bytesIn(cells);
    }
    kernel.lastMs = isWhole ? ms : undefined;
    return { ms, isWhole };
  }

  hasFlag(flag: number): boolean {
    return ((this.header[HEADER.flags] ?? 0) & flag) !== 0;
  }

  readRecord(): Uint32Array {
    return this.buffers.record.read(recordWords(this.job.layout));
  }

  release(): void {
    for (const { handle } of this.kernels.values()) attempt("clReleaseKernel", handle);
    for (const buffer of Object.values(this.buffers)) buffer.release();
  }

  private get header(): Uint32Array {
    return this.buffers.record.read(SPARE_WORD);
  }

  private get hasGivenUp(): boolean {
    return this.hasFlag(FLAGS.gaveUp);
  }
}
