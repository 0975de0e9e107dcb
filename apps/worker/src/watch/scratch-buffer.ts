import type { Handle, OpenDevice } from "@clplay/cl-core";
import { attempt, call, create } from "@clplay/cl-core/native/api";
import { queueOf } from "@clplay/cl-core/native/queue";

const [READ_WRITE, BLOCKING] = [1, 1];
const ZERO = new Uint32Array(4);

/** Memory on the device that a watched kernel keeps its notes in. It grows on need. */
export class ScratchBuffer {
  private handle?: Handle;
  private bytes = 0;

  constructor(private readonly device: OpenDevice) {}

  /** Gives a buffer that starts with so many zeros. */
  cleared(wanted: number): Handle {
    const bytes = Math.max(1, Math.ceil(wanted / ZERO.byteLength)) * ZERO.byteLength;
    if (!this.handle || bytes > this.bytes) {
      this.release();
      this.handle = create("clCreateBuffer", this.device.context, READ_WRITE, bytes, null);
      this.bytes = bytes;
    }
    call("clEnqueueFillBuffer", queueOf(this.device), this.handle, ZERO, ZERO.byteLength, 0, bytes, 0, null, null);
    return this.handle;
  }

  read(words: number, firstByte = 0): Uint32Array {
    const content = new Uint32Array(words);
    if (this.handle && words > 0)
      call(
        "clEnqueueReadBuffer",
        queueOf(this.device),
        this.handle,
        BLOCKING,
        firstByte,
        content.byteLength,
        content,
        0,
        null,
        null,
      );
    return content;
  }

  release(): void {
    if (this.handle) attempt("clReleaseMemObject", this.handle);
    this.handle = undefined;
  }
}
