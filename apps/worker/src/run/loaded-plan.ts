import { ADDRESSING, FILTERS } from "@clplay/cl-core/image-codes";
import { attempt, call, create, type Handle, OpenClError, words } from "@clplay/cl-core/native/api";
import type { OpenDevice } from "@clplay/cl-core/native/devices";
import { createKernel } from "@clplay/cl-core/native/kernels";
import { queueOf } from "@clplay/cl-core/native/queue";
import { stopwatchOf } from "@clplay/cl-core/native/stopwatch";
import {
  about,
  bytesOf,
  explainRefusal,
  type Plan,
  type PlannedArgument,
  type PlannedBuffer,
  type PlannedLaunch,
  totalBytes,
} from "@clplay/experiment/plan";
import type { StrayWrite } from "@clplay/experiment/verdict";
import type { Device, TimedBy } from "@clplay/protocol";
import { badInput } from "@clplay/protocol/errors";
import { GUARD_BYTES } from "@clplay/source/watch/record";
import { DeviceMemory } from "./memory.ts";

/** Buffers that stay on the device from one plan to the next, by what they hold. A sweep runs on the same ones. */
export type KeptBuffers = Map<string, DeviceMemory>;

/** Each is kept twice, and a worker that grows large is replaced. */
const MOST_KEPT_BYTES = 256 * 2 ** 20;

const contentKey = ({ name, layout, count, shape, image, spec }: PlannedBuffer) =>
  JSON.stringify([name, layout, count, shape, image, spec.init]);

/** A plan's buffers and kernels on a device. */
export class LoadedPlan {
  private readonly memories = new Map<PlannedBuffer, DeviceMemory>();
  private readonly kernels = new Map<PlannedLaunch, Handle>();
  private readonly samplers: Handle[] = [];

  private constructor(
    private readonly device: OpenDevice,
    private readonly facts: Device,
    private readonly program: Handle,
    readonly plan: Plan,
    private readonly kept?: KeptBuffers,
  ) {
    const wanted = new Map(this.mayKeep ? plan.buffers.map((buffer) => [contentKey(buffer), buffer]) : []);
    for (const [key, memory] of kept ?? []) {
      const buffer = wanted.get(key);
      if (buffer) this.memories.set(buffer, memory);
      else memory.release();
    }
    kept?.clear();
  }

  /** Releases everything when the work ends, however it ends, but for the buffers that go into `kept`. */
  static with<Result>(
    device: OpenDevice,
    facts: Device,
    program: Handle,
    plan: Plan,
    work: (loaded: LoadedPlan) => Result,
    kept?: KeptBuffers,
  ): Result {
    const loaded = new LoadedPlan(device, facts, program, plan, kept);
    try {
      return work(loaded);
    } finally {
      loaded.release();
    }
  }

  memoryOf(buffer: PlannedBuffer): DeviceMemory {
    const { type, maxAllocationBytes } = this.facts;
    // Inputs get guards too: what a kernel reads past one must change what it writes past an output. A simulator
    // checks each access itself, against the buffer's true size.
    const hasGuards = type !== "simulator" && bytesOf(buffer) + 2 * GUARD_BYTES <= maxAllocationBytes;
    const memory = this.memories.get(buffer) ?? new DeviceMemory(this.device, buffer, hasGuards);
    this.memories.set(buffer, memory);
    return memory;
  }

  /** Writes every input. Returns the time of the transfers. */
  upload(): number {
    const milliseconds = this.plan.buffers.reduce((sum, buffer) => sum + this.memoryOf(buffer).upload(), 0);
    if (this.mayKeep) for (const buffer of this.plan.buffers) this.memoryOf(buffer).keepOriginal();
    return milliseconds;
  }

  /** Call it while the buffers hold their inputs. */
  prepareRepeats(): void {
    const written = this.plan.buffers.filter(({ writable }) => writable);
    if (totalBytes(this.plan.buffers) + totalBytes(written) > this.facts.globalMemoryBytes * 0.8) return;
    for (const buffer of written) this.memoryOf(buffer).keepOriginal();
  }

  /** Runs the launches once, and returns the time of each. */
  step(launches: PlannedLaunch[], step: number): number[] {
    // Copies that put the inputs back are no part of a kernel's time by the clock.
    if (this.timedBy === "clock") call("clFinish", queueOf(this.device));
    return launches.map((launch) => about(`Kernel ${launch.kernel}`, () => this.run(launch, step)));
  }

  get timedBy(): TimedBy {
    return stopwatchOf(this.device).timedBy;
  }

  /** What the guards have caught since the last call. */
  strayWrites(): StrayWrite[] {
    return this.plan.buffers.flatMap((buffer) => {
      const index = this.memoryOf(buffer).strayWrite();
      return index === undefined ? [] : [{ buffer: buffer.name, count: buffer.count, index }];
    });
  }

  /** Puts the inputs back, so that a kernel that works in place does the same work again. */
  restore(): void {
    for (const buffer of this.plan.buffers) if (buffer.writable) this.memoryOf(buffer).upload();
  }

  private get mayKeep(): boolean {
    return (
      this.kept !== undefined &&
      totalBytes(this.plan.buffers) <= Math.min(MOST_KEPT_BYTES, this.facts.globalMemoryBytes / 4)
    );
  }

  private run(launch: PlannedLaunch, step: number): number {
    const known = this.kernels.get(launch);
    const kernel = known ?? createKernel(this.program, launch.kernel);
    this.kernels.set(launch, kernel);
    this.setArguments(kernel, launch, step, known !== undefined);
    return this.enqueue(kernel, launch);
  }

  /** A kernel that has had them once needs only those that change with the step. */
  setArguments(kernel: Handle, launch: PlannedLaunch, step: number, hasHadThem = false): void {
    for (const [index, argument] of launch.args.entries()) {
      if (hasHadThem && argument.argument.expr === undefined) continue;
      // A value's errors name their argument and their step already.
      const value = argument.kind === "value" ? argument.bytesAt(step) : undefined;
      about(`argument ${argument.parameter.name}`, () => {
        const bytes = value ?? this.handleOf(argument);
        call(
          "clSetKernelArg",
          kernel,
          index,
          argument.kind === "local" ? argument.size : (bytes?.byteLength ?? 0),
          bytes,
        );
      });
    }
  }

  /** Runs a kernel with a launch's sizes, and returns its time. */
  enqueue(kernel: Handle, launch: PlannedLaunch): number {
    const [offset = null, global = null, local = null] = [launch.offset, launch.global, launch.local].map(
      (sizes) => sizes && words(...sizes),
    );
    const queue = queueOf(this.device);
    try {
      return stopwatchOf(this.device).kernel((event) =>
        call("clEnqueueNDRangeKernel", queue, kernel, launch.global.length, offset, global, local, 0, null, event),
      );
    } catch (error) {
      const isRefused = error instanceof OpenClError && error.call === "clEnqueueNDRangeKernel";
      const reason = isRefused && explainRefusal(launch, error.status);
      // The queue goes on working, so this must not end the worker as a fault does.
      throw reason ? badInput(reason) : error;
    }
  }

  private handleOf(argument: PlannedArgument): ArrayBufferView | null {
    if (argument.kind === "memory") return words(this.memoryOf(argument.buffer).handleFrom(argument.offsetBytes));
    if (argument.kind === "null") return words(0);
    if (argument.kind !== "sampler") return null;
    const { normalized, addressing, filter } = argument.sampler;
    const sampler = create(
      "clCreateSampler",
      this.device.context,
      Number(normalized),
      ADDRESSING[addressing],
      FILTERS[filter],
    );
    this.samplers.push(sampler);
    return words(sampler);
  }

  private release(): void {
    attempt("clFinish", queueOf(this.device));
    for (const kernel of this.kernels.values()) attempt("clReleaseKernel", kernel);
    for (const sampler of this.samplers) attempt("clReleaseSampler", sampler);
    for (const [buffer, memory] of this.memories) {
      if (this.mayKeep) this.kept?.set(contentKey(buffer), memory);
      else memory.release();
    }
  }
}
