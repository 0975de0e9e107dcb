import { CHANNEL_TYPES, IMAGE_TYPES, ORDERS } from "@clplay/cl-core/image-codes";
import { attempt, call, create, type Handle, words } from "@clplay/cl-core/native/api";
import type { OpenDevice } from "@clplay/cl-core/native/devices";
import { asNumber, query } from "@clplay/cl-core/native/info";
import { queueOf } from "@clplay/cl-core/native/queue";
import { stopwatchOf } from "@clplay/cl-core/native/stopwatch";
import { ChangeFinder, chunksOf, Elements, type Fill, randomWord } from "@clplay/experiment/data";
import { about, bytesOf, type PlannedBuffer } from "@clplay/experiment/plan";
import { badInput } from "@clplay/protocol/errors";
import { GUARD_BYTES } from "@clplay/source/watch/record";

const READ_WRITE = 1;
const REGION = 0x1220;
const BASE_ALIGNMENT_BITS = 0x1019;
const [LATER, BLOCKING] = [0, 1];

const DIFFERENT_GUARDS = 1024;

/** Floats from 1 to 2, so that arithmetic on a guard changes it. Nothing writes here, so the driver may read it late. */
const PATTERN = Buffer.from(
  Uint32Array.from(
    { length: GUARD_BYTES / 4 + DIFFERENT_GUARDS },
    (_, at) => 0x3f810101 | (randomWord(0, at) & 0x7fffff),
  ).buffer,
);
const guardsRead = Buffer.alloc(2 * GUARD_BYTES);
let guardsMade = 0;

/** Guards differ, so that copying one to another shows. */
function guardPattern(): Buffer {
  const start = ((guardsMade++ * 37) % DIFFERENT_GUARDS) * 4;
  return PATTERN.subarray(start, start + GUARD_BYTES);
}

/** A buffer or an image on the device. A buffer can lie between two guards, which show a write just outside it. */
export class DeviceMemory {
  readonly handle: Handle;
  private readonly queue: Handle;
  /** Offsets are from the buffer's start. */
  private readonly guards: { parent: Handle; offset: number; pattern: Buffer }[] = [];
  /** What `handle` is a part or a view of. */
  private readonly whole?: Handle;
  /** By their offsets in bytes. */
  private readonly tails = new Map<number, Handle>();
  private original?: Handle;

  constructor(
    private readonly device: OpenDevice,
    readonly buffer: PlannedBuffer,
    hasGuards: boolean,
  ) {
    const { image, shape = [], name } = buffer;
    const { context } = device;
    const bytes = bytesOf(buffer);
    this.queue = queueOf(device);
    if (image) {
      const format = Uint32Array.of(ORDERS[image.order], CHANNEL_TYPES[image.channelType]);
      const subject = `Image ${name} (${shape.join("×")}, ${image.order}, ${image.channelType})`;
      if (image.kind === "1d_buffer")
        this.whole = about(subject, () => create("clCreateBuffer", context, READ_WRITE, bytes, null));
      const isArray = image.kind?.endsWith("array");
      const [width = 0, height = 0, depth = 0] = isArray ? shape.slice(0, -1) : shape;
      const type = IMAGE_TYPES[image.kind ?? (depth ? 3 : 2)];
      const layers = (isArray && shape.at(-1)) || 0;
      const description = words(type, width, height, depth, layers, 0, 0, 0, this.whole ?? 0);
      this.handle = about(subject, () => create("clCreateImage", context, READ_WRITE, format, description, null));
      return;
    }
    const whole = about(`Buffer ${name}`, () =>
      create("clCreateBuffer", context, READ_WRITE, bytes + (hasGuards ? 2 * GUARD_BYTES : 0), null),
    );
    this.handle = hasGuards ? create("clCreateSubBuffer", whole, READ_WRITE, REGION, words(GUARD_BYTES, bytes)) : whole;
    if (!hasGuards) return;
    this.whole = whole;
    this.guards = [bytes, -GUARD_BYTES].map((offset) => ({ parent: whole, offset, pattern: guardPattern() }));
  }

  /** The buffer from an offset to its end. */
  handleFrom(offsetBytes: number): Handle {
    const known = offsetBytes === 0 ? this.handle : this.tails.get(offsetBytes);
    if (known) return known;
    // Not every driver checks this, and a run that only some devices take is of no use.
    const alignment = asNumber(query("clGetDeviceInfo", this.device.handle, BASE_ALIGNMENT_BITS)) / 8;
    if (offsetBytes % alignment !== 0)
      throw badInput(
        `its offset of ${offsetBytes / this.buffer.layout.size} elements is ${offsetBytes} bytes, and this device needs a multiple of ${alignment} (CL_DEVICE_MEM_BASE_ADDR_ALIGN)`,
      );
    const region = words((this.whole ? GUARD_BYTES : 0) + offsetBytes, bytesOf(this.buffer) - offsetBytes);
    const tail = create("clCreateSubBuffer", this.whole ?? this.handle, READ_WRITE, REGION, region);
    this.tails.set(offsetBytes, tail);
    return tail;
  }

  /** Writes the buffer's input. Returns the time of the transfers, of which a copy on the device needs none. */
  upload(): number {
    if (this.original) {
      call("clEnqueueCopyBuffer", this.queue, this.original, this.handle, 0, 0, bytesOf(this.buffer), 0, null, null);
      return 0;
    }
    this.writeGuards();
    return this.eachChunk((bytes, first) => {
      this.buffer.fill(bytes, first);
      return this.transfer("Write", bytes, first);
    });
  }

  /** Passes the content on, a chunk at a time; a chunk is valid only during the call. Returns the time of the transfers. */
  download(take: (elements: Elements, firstElement: number) => void): number {
    return this.eachChunk((bytes, first) => {
      const milliseconds = this.transfer("Read", bytes, first);
      take(new Elements(this.buffer.layout, bytes), first);
      return milliseconds;
    });
  }

  elementAt(index: number): Elements {
    const [{ layout }, line] = [this.buffer, this.elementsPerLine];
    const bytes = new Uint8Array(line * layout.size);
    this.transfer("Read", bytes, index - (index % line));
    return new Elements(layout, bytes.slice((index % line) * layout.size).subarray(0, layout.size));
  }

  /** Keeps a copy of the present content on the device, which makes the next `upload` quick. */
  keepOriginal(): void {
    if (this.buffer.image || this.original) return;
    this.original = create("clCreateBuffer", this.device.context, READ_WRITE, bytesOf(this.buffer), null);
    call("clEnqueueCopyBuffer", this.queue, this.handle, this.original, 0, 0, bytesOf(this.buffer), 0, null, null);
  }

  /** Reading a copy of the input is quicker than making it again. */
  changeFinder(): ChangeFinder {
    const { queue, original, buffer } = this;
    const { size } = buffer.layout;
    const readInput: Fill = original
      ? (bytes, first) =>
          call("clEnqueueReadBuffer", queue, original, BLOCKING, first * size, bytes.length, bytes, 0, null, null)
      : buffer.fill;
    return new ChangeFinder(readInput, (a, b) => Buffer.compare(a, b) === 0);
  }

  get isGuarded(): boolean {
    return this.guards.length > 0;
  }

  /** The index of an element outside the buffer that has been written since the last call, if there is one. */
  strayWrite(): number | undefined {
    const reads = this.guards.map((guard, at) => ({
      ...guard,
      now: guardsRead.subarray(at * GUARD_BYTES, (at + 1) * GUARD_BYTES),
    }));
    for (const { parent, offset, now } of reads) {
      call("clEnqueueReadBuffer", this.queue, parent, LATER, GUARD_BYTES + offset, GUARD_BYTES, now, 0, null, null);
    }
    call("clFinish", this.queue);
    const changed = reads.find(({ now, pattern }) => !now.equals(pattern));
    if (changed) this.writeGuards();
    return (
      changed &&
      Math.floor(
        (changed.offset + changed.now.findIndex((byte, at) => byte !== changed.pattern[at])) / this.buffer.layout.size,
      )
    );
  }

  release(): void {
    for (const handle of [this.original, ...this.tails.values(), this.handle, this.whole])
      if (handle) attempt("clReleaseMemObject", handle);
  }

  private writeGuards(): void {
    for (const { parent, offset, pattern } of this.guards)
      call(
        "clEnqueueWriteBuffer",
        this.queue,
        parent,
        LATER,
        GUARD_BYTES + offset,
        GUARD_BYTES,
        pattern,
        0,
        null,
        null,
      );
  }

  /** An image moves in whole rows, slices or layers. */
  private get elementsPerLine(): number {
    const [width = 1, height = 1, depth] = this.buffer.image ? (this.buffer.shape ?? []) : [];
    return depth ? width * height : width;
  }

  private eachChunk(move: (bytes: Uint8Array, firstElement: number) => number): number {
    const { layout, count } = this.buffer;
    const line = this.elementsPerLine;
    let staging: Uint8Array | undefined;
    let milliseconds = 0;
    for (const chunk of chunksOf(layout.size * line, count / line)) {
      staging ??= new Uint8Array(chunk.count * line * layout.size);
      milliseconds += move(staging.subarray(0, chunk.count * line * layout.size), chunk.first * line);
    }
    return milliseconds;
  }

  private transfer(direction: "Read" | "Write", bytes: Uint8Array, first: number): number {
    const { queue, handle, buffer, elementsPerLine: line } = this;
    const [width = 1, height = 1, depth] = buffer.shape ?? [];
    const lines = bytes.length / buffer.layout.size / line;
    return stopwatchOf(this.device).transfer((event) => {
      if (!buffer.image)
        return call(
          `clEnqueue${direction}Buffer`,
          queue,
          handle,
          BLOCKING,
          first * buffer.layout.size,
          bytes.length,
          bytes,
          0,
          null,
          event,
        );
      const [origin, region] = depth
        ? [words(0, 0, first / line), words(width, height, lines)]
        : [words(0, first / line, 0), words(width, lines, 1)];
      call(`clEnqueue${direction}Image`, queue, handle, BLOCKING, origin, region, 0, 0, bytes, 0, null, event);
    });
  }
}
