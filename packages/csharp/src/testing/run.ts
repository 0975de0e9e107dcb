import { buildProgram, type OpenDevice, releaseProgram } from "@clplay/cl-core";
import { call, create, type Handle, words } from "@clplay/cl-core/native/api";

const COPY_HOST_MEMORY = 0x20;

/** An array becomes a buffer and gets its results back. A scalar is wrapped. */
export type Argument = ArrayBufferView | { scalar: ArrayBufferView };

export const int = (value: number) => ({ scalar: Int32Array.of(value) });

/** Builds code as OpenCL C 1.2, and throws at any warning. */
export function withProgram(device: OpenDevice, text: string, use: (program: Handle) => void = () => {}): void {
  const { build, program } = buildProgram(device, { kind: "source", text }, "-cl-std=CL1.2 -Werror");
  if (!program) throw new Error(`${build.log}\n${text}`);
  try {
    use(program);
  } finally {
    releaseProgram(program);
  }
}

function launch(device: OpenDevice, program: Handle, args: Argument[], size = 1): void {
  const queue = create("clCreateCommandQueue", device.context, device.handle, 0);
  const kernel = create("clCreateKernel", program, "Run");
  const buffers = args.flatMap((argument, index) => {
    if ("scalar" in argument) {
      call("clSetKernelArg", kernel, index, argument.scalar.byteLength, argument.scalar);
      return [];
    }
    const buffer = create("clCreateBuffer", device.context, COPY_HOST_MEMORY, argument.byteLength, argument);
    call("clSetKernelArg", kernel, index, 8, words(buffer));
    return [{ buffer, array: argument }];
  });
  call("clEnqueueNDRangeKernel", queue, kernel, 1, null, words(size), null, 0, null, null);
  for (const { buffer, array } of buffers) {
    call("clEnqueueReadBuffer", queue, buffer, 1, 0, array.byteLength, array, 0, null, null);
    call("clReleaseMemObject", buffer);
  }
  call("clReleaseKernel", kernel);
  call("clReleaseCommandQueue", queue);
}

export const runKernel = (device: OpenDevice, code: string, args: Argument[], size = 1) =>
  withProgram(device, code, (program) => launch(device, program, args, size));
