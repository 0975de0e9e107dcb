// The least that a host program can do: OpenCL's own calls, through the same binding as clplay's.
import { attempt, call, create, type Handle, words } from "@clplay/cl-core/native/api";
import { asText, listHandles, query } from "@clplay/cl-core/native/info";
import { millisecondsOf, withEvent } from "@clplay/cl-core/native/queue";

const [PLATFORM_NAME, ALL_DEVICES, READ_WRITE, PROFILING] = [0x0902, 0xffffffff, 1, 2];

export class Host {
  readonly device: Handle;
  readonly context: Handle;
  private queue?: Handle;

  constructor(platformName: string) {
    const platforms = listHandles((...rest) => call("clGetPlatformIDs", ...rest));
    const platform = platforms.find((handle) =>
      asText(query("clGetPlatformInfo", handle, PLATFORM_NAME)).includes(platformName),
    );
    const [device] = platform ? listHandles((...rest) => call("clGetDeviceIDs", platform, ALL_DEVICES, ...rest)) : [];
    if (!device) throw new Error(`There is no device on ${platformName}.`);
    this.device = device;
    this.context = create("clCreateContext", null, 1, words(device), null, null);
  }

  build(source: string, options: string): { program: Handle; status: number; milliseconds: number } {
    const bytes = Buffer.from(source);
    const program = create("clCreateProgramWithSource", this.context, 1, [bytes], words(bytes.length));
    const start = performance.now();
    const status = attempt("clBuildProgram", program, 1, words(this.device), options, null, null);
    return { program, status, milliseconds: performance.now() - start };
  }

  buffer(bytes: number, content?: ArrayBufferView): Handle {
    const buffer = create("clCreateBuffer", this.context, READ_WRITE, bytes, null);
    if (content) call("clEnqueueWriteBuffer", this.commands, buffer, 1, 0, bytes, content, 0, null, null);
    return buffer;
  }

  read(buffer: Handle, into: ArrayBufferView): void {
    call("clEnqueueReadBuffer", this.commands, buffer, 1, 0, into.byteLength, into, 0, null, null);
  }

  /** Launches a kernel several times, and returns the device's time for each. A number is an `int` argument. */
  launch(
    program: Handle,
    name: string,
    args: (Handle | number)[],
    global: number[],
    local: number[] | undefined,
    times: number,
  ): number[] {
    const kernel = create("clCreateKernel", program, name);
    for (const [at, argument] of args.entries()) {
      const value = typeof argument === "number" ? Int32Array.of(argument) : words(argument);
      call("clSetKernelArg", kernel, at, value.byteLength, value);
    }
    const enqueue = (event: BigUint64Array) =>
      call(
        "clEnqueueNDRangeKernel",
        this.commands,
        kernel,
        global.length,
        null,
        words(...global),
        local ? words(...local) : null,
        0,
        null,
        event,
      );
    const samples = Array.from({ length: times }, () => millisecondsOf(withEvent(enqueue)));
    call("clReleaseKernel", kernel);
    return samples;
  }

  release(programs: Handle[], buffers: Handle[] = []): void {
    for (const program of programs) call("clReleaseProgram", program);
    for (const buffer of buffers) call("clReleaseMemObject", buffer);
  }

  close(): void {
    call("clReleaseContext", this.context);
  }

  private get commands(): Handle {
    this.queue ??= create("clCreateCommandQueue", this.context, this.device, PROFILING);
    return this.queue;
  }
}
