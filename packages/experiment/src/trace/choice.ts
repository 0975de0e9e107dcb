// Holds a choice of a work-item or an element against a plan.
import type { TraceChoice } from "@clplay/protocol";
import { badInput } from "@clplay/protocol/errors";
import { product } from "../data/index.ts";
import { type Plan, type PlannedBuffer, type PlannedLaunch, sequencesOf } from "../plan/index.ts";

export const describeItem = (id: number[]) => (id.length > 1 ? `(${id.join(", ")})` : String(id[0]));

/** A global id or an element, as people type them: `17`, `(3, 4)`, `out[17]` or `image[3, 4]`. */
export function choiceFrom(text: string): Pick<TraceChoice, "item" | "element"> {
  const [, buffer, indices = text] = /^\s*([^[\]]+?)\s*\[(.*)\]\s*$/.exec(text) ?? [];
  const parts = indices
    .replace(/^\s*\((.*)\)\s*$/, "$1")
    .trim()
    .split(/\s*[,x×\s]\s*/);
  const numbers = parts.map(Number);
  if (parts.length > 3 || !parts.every((part) => /^\d{1,15}$/.test(part)) || /^\s*0x/.test(indices))
    throw badInput(`"${text}" is neither a work-item, such as 17 or 3,4, nor an element, such as out[17].`);
  return buffer ? { element: { buffer, index: numbers } } : { item: numbers };
}

/** A launch in one step. `index` counts as a choice does, and `sequence` is the run or the reference that it is part of. */
export interface Moment {
  launch: PlannedLaunch;
  index: number;
  step: number;
  sequence: PlannedLaunch[];
}

export function momentOf(plan: Plan, index = 0, step = 0): Moment {
  const [sequences, { steps }] = [sequencesOf(plan), plan];
  const launch = sequences.flat()[index];
  const sequence = launch && sequences.find((one) => one.includes(launch));
  if (!launch || !sequence) throw badInput(`There is no such launch, of ${sequences.flat().length} in all.`);
  if (step >= steps) throw badInput(`There is no step ${step}: they count from 0 to ${steps - 1}.`);
  return { launch, index, step, sequence };
}

/** With a number for each of the launch's dimensions. Those that are left out are the first. */
export function itemWithin({ kernel, global, offset }: PlannedLaunch, wanted: number[] = []): number[] {
  const first = global.map((_, at) => offset?.[at] ?? 0);
  const last = global.map((size, at) => (first[at] ?? 0) + size - 1);
  if (wanted.some((id, at) => id < (first[at] ?? 0) || id > (last[at] ?? 0)))
    throw badInput(
      `Work-item ${describeItem(wanted)} is outside the launch of ${kernel}, whose ids go from ${describeItem(first)} to ${describeItem(last)}.`,
    );
  if (product(global) >= 2 ** 32) throw badInput(`${kernel} has 2^32 work-items or more, and cannot be traced.`);
  return first.map((id, at) => wanted[at] ?? id);
}

export interface Element {
  buffer: PlannedBuffer;
  name: string;
  index: number;
  coordinates: number[];
  slot?: number;
}

export function elementIn({ buffers }: Plan, wanted: NonNullable<TraceChoice["element"]>): Element {
  const buffer = buffers.find(({ name }) => name === wanted.buffer);
  if (!buffer)
    throw badInput(`There is no buffer ${wanted.buffer}, only ${buffers.map(({ name }) => name).join(", ")}.`);
  const { count, shape = [count], layout } = buffer;
  const lengths = wanted.index.length > 1 ? shape : [count];
  const slot = wanted.slot === undefined ? { path: "" } : layout.slots[wanted.slot];
  const name = `${buffer.name}[${wanted.index.join(", ")}]${slot?.path.replace(/^\w/, ".$&") ?? ""}`;
  if (wanted.index.some((at, axis) => at >= (lengths[axis] ?? 1)))
    throw badInput(`There is no ${name}: ${buffer.name} has ${lengths.join("×")} elements.`);
  if (!slot) throw badInput(`An element of ${buffer.name} has only ${layout.slots.length} scalars.`);
  const index = wanted.index.reduceRight((rest, at, axis) => rest * (lengths[axis] ?? 1) + at, 0);
  const coordinates = shape.map((length, axis) => Math.floor(index / product(shape.slice(0, axis))) % length);
  return { buffer, name, index, coordinates, slot: wanted.slot };
}
