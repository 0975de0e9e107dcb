import type { Handle } from "@clplay/cl-core";
import { attempt, call, create, words } from "@clplay/cl-core/native/api";
import type { PlannedArgument, PlannedLaunch } from "@clplay/experiment/plan";
import type { RewrittenJob } from "@clplay/jobs/watch";
import { badInput } from "@clplay/protocol/errors";
import { limits } from "@clplay/protocol/limits";
import { type Geometry, HEADER, LAPS_PER_FUEL, LAUNCH, recordWords, SPARE_WORD } from "@clplay/source/watch/record";
import { deviceAt } from "../driver.ts";
import { programFor } from "../programs.ts";
import type { LoadedPlan } from "../run/loaded-plan.ts";
import { ScratchBuffer } from "./scratch-buffer.ts";
import { factsOf, globalShadowOf, localBytesOf } from "./shadows.ts";

/** Generous, so that only a round far past its time runs out of fuel. */
const LAPS_PER_MS_AND_UNIT = { gpu: 4e6, other: 4e5 };
const SHADOW_SLOWDOWN = 8;
const LEAST_FUEL_MS = 250;

/** Who runs in one round: work-groups by rank, or some work-items. */
type Round = Partial<Record<"firstRank" | "endRank" | "firstItem" | "items" | "localBytes", number>>;

/** A launch with its arguments set. */
export interface ReadyLaunch {
  geometry: Geometry;
  /** What a work-group needs of the local shadow. */
  localBytes: number;
  /** Returns the time that it took. Loops are ended well after the budget. */
  round(who: Round, budgetMs: number): number;
}

/** A rewritten program on a plan's buffers, with the memory that its kernels report into. */
export class RewrittenKernels {
  readonly shadowBytes: number;
  readonly record: ScratchBuffer;
  /** For a probe of its own layout. Clear it before a launch is made ready. */
  readonly notes: ScratchBuffer;
  private readonly shadows: Record<"global" | "local", ScratchBuffer>;
  private readonly program: Handle;
  private readonly kernels = new Map<number, { handle: Handle; geometry?: Geometry }>();

  constructor(
    readonly job: RewrittenJob,
    readonly loaded: LoadedPlan,
  ) {
    const { build, program } = programFor(job.watched);
    if (!program)
      throw badInput(
        `the driver does not build the rewritten kernel: ${/error:.*/.exec(build.log)?.[0] ?? build.status}`,
      );
    this.program = program;
    this.shadowBytes = Math.min(limits.shadowBytes, job.device.globalMemoryBytes / 4, job.device.maxAllocationBytes);
    const scratch = () => new ScratchBuffer(deviceAt(job.program.device));
    [this.record, this.notes, this.shadows] = [scratch(), scratch(), { global: scratch(), local: scratch() }];
    this.clearRecord();
  }

  /** `mapBytes` is the room for maps of touches, which follow it. */
  clearRecord(mapBytes = 0): void {
    this.record.cleared(4 * recordWords(this.job.layout) + mapBytes);
  }

  /** `placeOf` gives each buffer's place in a map of touches. */
  ready(
    launch: PlannedLaunch,
    index: number,
    step: number,
    placeOf: (argument?: PlannedArgument) => number | bigint = () => 0,
  ): ReadyLaunch {
    const { layout, device } = this.job;
    const { name = "", described = [], localBytes: declared = 0 } = new Map(layout.kernels).get(launch.kernel) ?? {};
    const kernel = this.kernels.get(index) ?? { handle: create("clCreateKernel", this.program, name) };
    this.kernels.set(index, kernel);
    const setExtra = (at: number, value: ArrayBufferView) =>
      call("clSetKernelArg", kernel.handle, launch.args.length + at, value.byteLength, value);

    // Global memory may take three quarters of the shadow. The rest is used again by each round's work-groups.
    const global = globalShadowOf(launch, layout.shadow.global && (this.shadowBytes * 0.75) / layout.shadow.global);
    this.loaded.setArguments(kernel.handle, launch, step, kernel.geometry !== undefined);
    setExtra(0, words(this.record.handle ?? 0));
    setExtra(1, words(this.shadows.global.cleared(global.bytes * layout.shadow.global)));
    setExtra(4, words(this.notes.handle ?? this.record.handle ?? 0));
    for (const [at, parameter] of described.entries()) {
      const argument = launch.args[parameter];
      setExtra(5 + at, words(...factsOf(argument, global.places), placeOf(argument), 0));
    }

    const lapsPerMs =
      (device.computeUnits * LAPS_PER_MS_AND_UNIT[device.type === "gpu" ? "gpu" : "other"]) /
      (layout.shadow.local ? SHADOW_SLOWDOWN : 1);
    const round = (who: Round, budgetMs: number) => {
      const values = new Uint32Array(16);
      const fuel = Math.min(
        2 ** 32 - 1,
        (this.header[HEADER.fuel] ?? 0) + (lapsPerMs * Math.max(budgetMs, LEAST_FUEL_MS)) / LAPS_PER_FUEL,
      );
      for (const [key, value] of Object.entries({ ...who, index, step, fuel, globalBytes: global.bytes }))
        values[LAUNCH[key as keyof typeof LAUNCH]] = value;
      if (launch.local) values.set([...launch.local, 1, 1].slice(0, 3), LAUNCH.localSize);
      const { firstRank = 0, endRank = 0, localBytes = 0 } = who;
      const startedAt = performance.now();
      setExtra(2, words(this.shadows.local.cleared((endRank - firstRank) * localBytes * layout.shadow.local)));
      setExtra(3, values);
      this.loaded.enqueue(kernel.handle, launch);
      return performance.now() - startedAt;
    };

    // With no work-group chosen, a launch tells its sizes, and pays for any code that the driver makes late.
    if (!kernel.geometry) {
      round({}, 0);
      const sizes = (at: number) => [...this.header.subarray(at, at + launch.global.length)];
      const [local, groups] = [sizes(HEADER.localSize), sizes(HEADER.groupCounts)];
      kernel.geometry = { kernel: launch.kernel, local, groups, offset: launch.offset };
    }
    return { geometry: kernel.geometry, localBytes: layout.shadow.local && localBytesOf(launch, declared), round };
  }

  get header(): Uint32Array {
    return this.record.read(SPARE_WORD);
  }

  hasFlag(flag: number): boolean {
    return ((this.header[HEADER.flags] ?? 0) & flag) !== 0;
  }

  readRecord(): Uint32Array {
    return this.record.read(recordWords(this.job.layout));
  }

  release(): void {
    for (const { handle } of this.kernels.values()) attempt("clReleaseKernel", handle);
    for (const buffer of [this.record, this.notes, ...Object.values(this.shadows)]) buffer.release();
  }
}
