import { chunksOf, Elements, randomWord } from "../../data/index.ts";
import { about, bytesOf, type PlannedBuffer } from "../../plan/index.ts";
import { attempt, call, create, type Handle, words } from "../api.ts";
import type { OpenDevice } from "../devices.ts";
import { CHANNEL_TYPES, IMAGE_TYPES, ORDERS } from "./image-codes.ts";
import { millisecondsOf, queueOf, withEvent } from "./queue.ts";

const READ_WRITE = 1;
const REGION = 0x1220;
const BLOCKING = 1;
/** A multiple of every device's alignment for sub-buffers. */
export const GUARD_BYTES = 16_384;

let guardsMade = 0;

/** Floats from 1 to 2, so that arithmetic on a guard changes it. Guards differ, so that copying one to another shows. */
function guardPattern(): Buffer {
  const seed = guardsMade++;
  const pattern = new Uint32Array(GUARD_BYTES / 4);
  for (let at = 0; at < pattern.length; at++) pattern[at] = 0x3f810101 | (randomWord(seed, at) & 0x7fffff);
  return Buffer.from(pattern.buffer);
}

/** A buffer or an image on the device. A buffer can lie between two guards, which show a write just outside it. */
export class DeviceMemory {
  readonly handle: Handle;
  private readonly queue: Handle;
  private readonly guarded?: { parent: Handle; before: Buffer; after: Buffer };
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
      const description = words(IMAGE_TYPES[shape.length === 3 ? 3 : 2], ...[...shape, 0].slice(0, 3), 0, 0, 0, 0, 0);
      const subject = `Image ${name} (${shape.join("×")}, ${image.order}, ${image.channelType})`;
      this.handle = about(subject, () => create("clCreateImage", context, READ_WRITE, format, description, null));
      return;
    }
    const whole = about(`Buffer ${name}`, () =>
      create("clCreateBuffer", context, READ_WRITE, bytes + (hasGuards ? 2 * GUARD_BYTES : 0), null),
    );
    this.handle = hasGuards ? create("clCreateSubBuffer", whole, READ_WRITE, REGION, words(GUARD_BYTES, bytes)) : whole;
    if (hasGuards) this.guarded = { parent: whole, before: guardPattern(), after: guardPattern() };
  }

  /** Writes the buffer's input. Returns the time of the transfers, of which a copy on the device needs none. */
  upload(): number {
    if (this.original) {
      call("clEnqueueCopyBuffer", this.queue, this.original, this.handle, 0, 0, bytesOf(this.buffer), 0, null, null);
      return 0;
    }
    if (this.guarded) {
      const { parent, before, after } = this.guarded;
      call("clEnqueueWriteBuffer", this.queue, parent, BLOCKING, 0, GUARD_BYTES, before, 0, null, null);
      call(
        "clEnqueueWriteBuffer",
        this.queue,
        parent,
        BLOCKING,
        GUARD_BYTES + bytesOf(this.buffer),
        GUARD_BYTES,
        after,
        0,
        null,
        null,
      );
    }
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

  /** Keeps a copy of the present content on the device, which makes the next `upload` quick. */
  keepOriginal(): void {
    if (this.buffer.image || this.original) return;
    this.original = create("clCreateBuffer", this.device.context, READ_WRITE, bytesOf(this.buffer), null);
    call("clEnqueueCopyBuffer", this.queue, this.handle, this.original, 0, 0, bytesOf(this.buffer), 0, null, null);
  }

  /** The index of an element outside the buffer that has been written, if there is one. */
  strayWrite(): number | undefined {
    if (!this.guarded) return undefined;
    const { parent, before, after } = this.guarded;
    for (const [offset, pattern] of [
      [bytesOf(this.buffer), after],
      [-GUARD_BYTES, before],
    ] as const) {
      const now = Buffer.allocUnsafeSlow(GUARD_BYTES);
      call("clEnqueueReadBuffer", this.queue, parent, BLOCKING, GUARD_BYTES + offset, GUARD_BYTES, now, 0, null, null);
      if (!now.equals(pattern))
        return Math.floor((offset + now.findIndex((byte, at) => byte !== pattern[at])) / this.buffer.layout.size);
    }
    return undefined;
  }

  release(): void {
    for (const handle of [this.original, this.handle, this.guarded?.parent])
      if (handle) attempt("clReleaseMemObject", handle);
  }

  /** An image moves in whole rows or slices. */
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
    return millisecondsOf(
      withEvent((event) => {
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
      }),
    );
  }
}
