import { rm } from "node:fs";
import { setImmediate as yieldToOthers } from "node:timers/promises";
import { AGREEMENT, Comparer, chunksOf, Elements, Envelope, sum } from "@clplay/experiment/data";
import { incomparable, weighed } from "@clplay/experiment/verdict";
import { pathOfPart, readPieces, readRange } from "@clplay/jobs/buffer-file";
import {
  type BufferResult,
  badInput,
  ClplayError,
  type Comparison,
  formatBytes,
  limits,
  type ParamsOf,
  type ResultOf,
} from "@clplay/protocol";
import { LRUCache } from "lru-cache";

export interface StoredBuffer extends Omit<BufferResult, "values"> {
  path: string;
}

interface StoredRun {
  folder: string;
  label: string;
  buffers: Map<string, StoredBuffer>;
}

const KEPT_RUNS = 100;

const bytesOnDisk = ({ layout, count, check }: StoredBuffer) =>
  count * (check?.first.length ? 2 * layout.size + layout.slots.length : layout.size);

const elementsOf = ({ path, layout }: StoredBuffer, first: number, count: number) =>
  new Elements(layout, readRange(path, first * layout.size, count * layout.size));

export async function compareBuffers(
  actual: StoredBuffer,
  expected: StoredBuffer | undefined,
  label: string,
  tolerance?: ParamsOf<"compare">["tolerance"],
): Promise<Comparison> {
  if (
    expected?.count !== actual.count ||
    JSON.stringify(expected.layout.slots) !== JSON.stringify(actual.layout.slots)
  ) {
    return incomparable(actual, label);
  }
  const comparer = new Comparer(label, tolerance ?? AGREEMENT);
  for (const { first, count } of chunksOf(actual.layout.size, actual.count)) {
    comparer.add(elementsOf(actual, first, count), elementsOf(expected, first, count), first);
    await yieldToOthers();
  }
  return weighed(comparer.comparison, actual, { changed: expected.changed, isItself: actual === expected });
}

/** The buffers of recent runs. They lie in files, so that they take no memory and outlive their worker. */
export class RunStore {
  private readonly runs = new LRUCache<string, StoredRun>({
    max: KEPT_RUNS,
    maxSize: limits.keptResultBytes + 1,
    // The latest run stays, whatever its failed checks take.
    sizeCalculation: ({ buffers }) => Math.min(sum([...buffers.values()].map(bytesOnDisk)), limits.keptResultBytes) + 1,
    // After the answer has gone. What is left at the end goes with the whole temporary folder.
    dispose: ({ folder }) => setImmediate(() => rm(folder, { recursive: true, force: true }, () => {})),
  });

  add(runId: string, run: StoredRun): void {
    this.runs.set(runId, run);
  }

  /** For a caller that has no more use for a run, or that got none. */
  forget(runId: string | undefined): void {
    if (runId) this.runs.delete(runId);
  }

  buffer(runId: string, name: string): StoredBuffer {
    const buffer = this.run(runId).buffers.get(name);
    if (!buffer) throw new ClplayError("notFound", `The run has no buffer "${name}".`);
    return buffer;
  }

  read({ runId, buffer: name, first, count, step = 1, rows = 1, rowStep = 0, part }: ParamsOf<"read">): Uint8Array {
    const { path, layout, count: length, check } = this.buffer(runId, name);
    if (part && !check?.first.length) throw badInput(`No value of ${name} is known to be wrong.`);
    const size = part === "wrong" ? layout.slots.length : layout.size;
    const span = count === 0 ? 0 : (count - 1) * step + 1;
    if (first + (rows - 1) * rowStep + span > length) throw badInput(`${name} has only ${length} elements.`);
    if (Math.max(rows * count, span) * size > limits.readBytes)
      throw new ClplayError("limit", `One read is limited to ${formatBytes(limits.readBytes)}.`);
    const bytes = new Uint8Array(rows * count * size);
    const line = new Uint8Array(step > 1 ? span * size : 0);
    function* pieces(): Generator<[number, Uint8Array]> {
      for (let row = 0; row < rows; row++) {
        const out = bytes.subarray(row * count * size, (row + 1) * count * size);
        yield [(first + row * rowStep) * size, step > 1 ? line : out];
        for (let at = 0; step > 1 && at < out.length; at++)
          out[at] = line[Math.floor(at / size) * step * size + (at % size)] as number;
      }
    }
    readPieces(part ? pathOfPart(path, part) : path, pieces());
    return bytes;
  }

  async envelope({ runId, buffer: name, first, count, buckets }: ParamsOf<"envelope">): Promise<Uint8Array> {
    const buffer = this.buffer(runId, name);
    const width = buffer.layout.slots.length;
    if (first + count > buffer.count) throw badInput(`${name} has only ${buffer.count} elements.`);
    if (buckets * width * 16 > limits.readBytes)
      throw new ClplayError("limit", `One read is limited to ${formatBytes(limits.readBytes)}.`);
    const envelope = new Envelope(width, count, buckets);
    for (const chunk of chunksOf(buffer.layout.size, count)) {
      envelope.add(elementsOf(buffer, first + chunk.first, chunk.count), chunk.first);
      await yieldToOthers();
    }
    return new Uint8Array(envelope.values.buffer);
  }

  async compare({ runId, against, tolerance }: ParamsOf<"compare">): Promise<ResultOf<"compare">> {
    const other = this.run(against);
    const own = this.run(runId).buffers;
    const compared: [string, Comparison][] = [];
    for (const [name, buffer] of own) {
      const expected = other.buffers.get(name);
      if (buffer.writable || expected?.writable)
        compared.push([name, await compareBuffers(buffer, expected, other.label, tolerance)]);
    }
    for (const [name, buffer] of other.buffers)
      if (buffer.changed !== "nothing" && !own.has(name)) compared.push([name, incomparable(buffer, other.label)]);
    return { ok: compared.every(([, { ok }]) => ok), buffers: Object.fromEntries(compared) };
  }

  private run(runId: string): StoredRun {
    const run = this.runs.get(runId);
    if (!run) throw new ClplayError("notFound", "The agent no longer has this run's buffers. Run it again.");
    return run;
  }
}
