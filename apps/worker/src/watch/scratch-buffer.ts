import type { Handle, OpenDevice } from "@clplay/cl-core";
import { attempt, call, create } from "@clplay/cl-core/native/api";
import { queueOf } from "@clplay/cl-core/native/queue";

const [READ_WRITE, BLOCKING] = [1, 1];
const ZERO = new Uint32Array(4);

/** Memory on the device that a watched kernel keeps its notes in. It grows on need. */
export class ScratchBuffer {
  handle?: Handle;
  private bytes = 0;

  constructor(private readonly device: OpenDevice) {}

  /** Gives a buffer that starts with so many zeros, and has some more room after them. */
  cleared(wanted: number, moreBytes = 0): Handle {
    const zeros = Math.max(1, Math.ceil(wanted / ZERO.byteLength)) * ZERO.byteLength;
    if (!this.handle || zeros + moreBytes > this.bytes) {
      this.release();
      this.bytes = zeros + moreBytes;
      this.handle = create("clCreateBuffer", this.device.context, READ_WRITE, this.bytes, null);
    }
    call("clEnqueueFillBuffer", queueOf(this.device), this.handle, ZERO, ZERO.byteLength, 0, zeros, 0, null, null);
    return this.handle;
  }

  write(content: Uint32Array, firstByte = 0): void {
    this.transfer("clEnqueueWriteBuffer", content, firstByte);
  }

  read(words: number, firstByte = 0): Uint32Array {
    const content = new Uint32Array(words);
    if (this.handle && words > 0) this.transfer("clEnqueueReadBuffer", content, firstByte);
    return content;
  }

  release(): void {
    if (this.handle) attempt("clReleaseMemObject", this.handle);
    this.handle = undefined;
  }

  private transfer(name: `clEnqueue${"Read" | "Write"}Buffer`, content: Uint32Array, firstByte: number): void {
    call(
      name,
      queueOf(this.device),
      this.handle ?? 0n,
      BLOCKING,
      firstByte,
      content.byteLength,
      content,
      0,
      null,
      null,
    );
  }
}
