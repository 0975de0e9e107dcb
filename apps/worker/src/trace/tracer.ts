import { product, scalars, slotAt } from "@clplay/experiment/data";
import {
  isWritable,
  type PlannedArgument,
  type PlannedBuffer,
  type PlannedLaunch,
  sequencesOf,
} from "@clplay/experiment/plan";
import type { Element, Moment } from "@clplay/experiment/trace";
import type { TraceJob } from "@clplay/jobs/trace";
import { ClplayError } from "@clplay/protocol/errors";
import * as notes from "@clplay/source/trace";
import { FLAGS, globalIdOf, itemOf } from "@clplay/source/watch/record";
import type { RewrittenKernels } from "../watch/rewritten.ts";

const { NOTES, CELL_WORDS, HALF_CELLS } = notes;

/** A work-item is stopped after so many values, which take it a few seconds. */
const MOST_MADE = { cpu: 2 ** 28, simulator: 2 ** 18, other: 2 ** 24 };
/** Its own limit ends a traced work-item, so the fuel is for those that run beside it. */
const GROUP_BUDGET_MS = 1000;
const BUFFER_BITS = 31;

const writes = ({ args }: PlannedLaunch, buffer: PlannedBuffer) =>
  args.some((one) => one.kind === "memory" && one.buffer === buffer && isWritable(one.parameter));

export interface Writer {
  moment: Moment;
  item: number[];
  hasOthers: boolean;
}

/** Takes a plan to a launch, and has the rewritten kernel note one work-item there. */
export class Tracer {
  constructor(
    private readonly kernels: RewrittenKernels,
    private readonly job: TraceJob,
    private readonly element?: Element,
  ) {}

  /** The last work-item to write the element, if any does. Most often that is in the last step. */
  findWriter(): Writer | undefined {
    const { loaded } = this.kernels;
    const { launches, steps } = loaded.plan;
    let writer: Writer | undefined;
    for (const firstStep of new Set([steps - 1, 0])) {
      const sought = this.element?.buffer;
      const last = sought ? launches.findLastIndex((launch) => writes(launch, sought)) : -1;
      if (writer || !sought || last < 0) break;
      loaded.upload();
      for (const moment of this.momentsBefore({ sequence: launches, step: steps - 1, launch: launches[last + 1] })) {
        if (moment.step >= firstStep && writes(moment.launch, sought)) writer = this.runAll(moment) ?? writer;
        else this.pass(moment);
      }
    }
    return writer;
  }

  /** `company` says who runs with the work-item. */
  trace(moment: Moment, item: number[], company: "fewest" | "all") {
    const { kernels, job } = this;
    kernels.loaded.upload();
    for (const earlier of this.momentsBefore(moment)) this.pass(earlier);
    const { geometry, round } = this.ready(moment);
    const own = itemOf(item, geometry);
    const type = job.device.type === "cpu" || job.device.type === "simulator" ? job.device.type : "other";
    const head = new Uint32Array(notes.cellsWord(job.slots));
    head.set(this.header);
    [head[NOTES.item], head[NOTES.mostMade], head[NOTES.isOpen]] = [own + 1, MOST_MADE[type], Number(!job.actions)];
    head.set(job.iterations ?? [], NOTES.firstLap);
    for (const [slot, action] of job.actions?.entries() ?? [])
      head[notes.SLOTS_WORD + slot * notes.SLOT_WORDS] = action;
    kernels.notes.write(head);
    const items = company === "all" ? 2 ** 32 - 1 : job.needsGroup ? product(geometry.local) : 1;
    round({ firstItem: own - (own % items), items }, company === "all" ? job.budgetMs : GROUP_BUDGET_MS);

    const written = kernels.notes.read(head.length);
    const word = (at: number) => written[at] ?? 0;
    const kept = word(NOTES.kept);
    const stream = kernels.notes.read(Math.min(kept, 2 * HALF_CELLS) * CELL_WORDS, written.byteLength);
    const lost = Math.max(0, kept - 2 * HALF_CELLS);
    return {
      bytes: new Uint8Array(notes.cellsInOrder(written, stream).buffer),
      elementSizes: [...written.subarray(notes.OBJECTS_WORD, notes.OBJECTS_WORD + job.objects)],
      made: word(NOTES.made),
      lost,
      hit: word(NOTES.hit) || undefined,
      cutAfter: lost > 0 ? stream[(HALF_CELLS - 1) * CELL_WORDS + 1] : undefined,
      isStopped: word(NOTES.isStopped) !== 0,
      hasGivenUp: kernels.hasFlag(FLAGS.gaveUp),
      ranApart: items < product(moment.launch.global) && (word(NOTES.read) & word(NOTES.written)) !== 0,
    };
  }

  /** With no launch, up to the end of the step. */
  private *momentsBefore(end: Pick<Moment, "sequence" | "step"> & Partial<Moment>): Generator<Moment> {
    const all = sequencesOf(this.kernels.loaded.plan).flat();
    for (let step = 0; step <= end.step; step++)
      for (const launch of end.sequence) {
        if (step === end.step && launch === end.launch) return;
        yield { launch, index: all.indexOf(launch), step, sequence: end.sequence };
      }
  }

  private pass(moment: Moment): void {
    if (this.job.mayRunOwn) this.kernels.loaded.step([moment.launch], moment.step);
    else this.runAll(moment);
  }

  private runAll(moment: Moment): Writer | undefined {
    const { kernels, job } = this;
    const { geometry, round } = this.ready(moment);
    kernels.notes.write(this.header);
    round({ items: 2 ** 32 - 1 }, job.budgetMs);
    if (kernels.hasFlag(FLAGS.gaveUp))
      throw new ClplayError(
        "limit",
        `The work-items of ${geometry.kernel} run too long for all to be followed. Give a work-item's id.`,
      );
    const [writer, hasOthers] = kernels.notes.read(2, 4 * NOTES.writer);
    return writer ? { moment, item: globalIdOf(writer - 1, geometry), hasOthers: hasOthers !== 0 } : undefined;
  }

  private ready({ launch, index, step }: Moment) {
    const { kernels, job } = this;
    kernels.clearRecord();
    kernels.notes.cleared(4 * notes.OBJECTS_WORD, 4 * (notes.cellsWord(job.slots) + 2 * HALF_CELLS * CELL_WORDS));
    return kernels.ready(launch, index, step, (argument?: PlannedArgument) =>
      argument?.kind === "memory" && argument.buffer.writable
        ? this.placeOf(argument.buffer) + BigInt(argument.offsetBytes)
        : 0,
    );
  }

  /** The sought buffer has a place of its own. Others may share one, which can only make more work-items run. */
  private placeOf(buffer: PlannedBuffer): bigint {
    const at = this.kernels.loaded.plan.buffers.indexOf(buffer) % (BUFFER_BITS - 1);
    return BigInt(buffer === this.element?.buffer ? BUFFER_BITS : at + 1) << BigInt(notes.BUFFER_SHIFT);
  }

  private get header(): Uint32Array {
    const header = new Uint32Array(notes.OBJECTS_WORD);
    if (!this.element) return header;
    const { buffer, index, coordinates, slot } = this.element;
    const scalar = slot === undefined ? undefined : slotAt(buffer.layout, slot);
    const start = buffer.image
      ? coordinates.reduce((packed, at, axis) => packed + (BigInt(at) << BigInt(notes.PIXEL_SHIFTS[axis] ?? 0)), 0n)
      : BigInt(index * buffer.layout.size + (scalar?.offset ?? 0));
    const bytes = buffer.image ? 1 : scalar ? scalars[scalar.scalar].size : buffer.layout.size;
    const place = this.placeOf(buffer) + start;
    new BigUint64Array(header.buffer).set([place, place + BigInt(bytes)], NOTES.sought / 2);
    return header;
  }
}
