import { ClplayError } from "@clplay/protocol/errors";
import { describeStatus } from "@clplay/protocol/status";
import koffi from "koffi";

/** An OpenCL object. */
export type Handle = bigint;

type Memory = ArrayBufferView | null;
type Size = number | bigint;

interface Types {
  handle: Handle;
  int: number;
  uint32_t: number;
  uint64_t: Size;
  size_t: Size;
  "void *": Memory;
  "const char *": string;
  "const void **": ArrayBufferView[];
}

const [HANDLE, UINT, BITS, SIZE, MEMORY, TEXT, LIST] = [
  "handle",
  "uint32_t",
  "uint64_t",
  "size_t",
  "void *",
  "const char *",
  "const void **",
] as const;
const INFO = [UINT, SIZE, MEMORY, MEMORY] as const;
const EVENTS = [UINT, MEMORY, MEMORY] as const;

/** Functions that return a status. */
const commands = {
  clGetPlatformIDs: [UINT, MEMORY, MEMORY],
  clGetPlatformInfo: [HANDLE, ...INFO],
  clGetDeviceIDs: [HANDLE, BITS, UINT, MEMORY, MEMORY],
  clGetDeviceInfo: [HANDLE, ...INFO],
  clGetSupportedImageFormats: [HANDLE, BITS, UINT, UINT, MEMORY, MEMORY],
  clBuildProgram: [HANDLE, UINT, MEMORY, TEXT, MEMORY, MEMORY],
  clGetProgramInfo: [HANDLE, ...INFO],
  clGetProgramBuildInfo: [HANDLE, HANDLE, ...INFO],
  clCreateKernelsInProgram: [HANDLE, UINT, MEMORY, MEMORY],
  clGetKernelInfo: [HANDLE, ...INFO],
  clGetKernelArgInfo: [HANDLE, UINT, ...INFO],
  clGetKernelWorkGroupInfo: [HANDLE, HANDLE, ...INFO],
  clSetKernelArg: [HANDLE, UINT, SIZE, MEMORY],
  clEnqueueNDRangeKernel: [HANDLE, HANDLE, UINT, MEMORY, MEMORY, MEMORY, ...EVENTS],
  clEnqueueReadBuffer: [HANDLE, HANDLE, UINT, SIZE, SIZE, MEMORY, ...EVENTS],
  clEnqueueWriteBuffer: [HANDLE, HANDLE, UINT, SIZE, SIZE, MEMORY, ...EVENTS],
  clEnqueueCopyBuffer: [HANDLE, HANDLE, HANDLE, SIZE, SIZE, SIZE, ...EVENTS],
  clEnqueueFillBuffer: [HANDLE, HANDLE, MEMORY, SIZE, SIZE, SIZE, ...EVENTS],
  clEnqueueReadImage: [HANDLE, HANDLE, UINT, MEMORY, MEMORY, SIZE, SIZE, MEMORY, ...EVENTS],
  clEnqueueWriteImage: [HANDLE, HANDLE, UINT, MEMORY, MEMORY, SIZE, SIZE, MEMORY, ...EVENTS],
  clGetEventProfilingInfo: [HANDLE, ...INFO],
  clWaitForEvents: [UINT, MEMORY],
  clFinish: [HANDLE],
  clReleaseContext: [HANDLE],
  clReleaseCommandQueue: [HANDLE],
  clReleaseProgram: [HANDLE],
  clReleaseKernel: [HANDLE],
  clReleaseMemObject: [HANDLE],
  clReleaseSampler: [HANDLE],
  clReleaseEvent: [HANDLE],
} as const;

/** Functions that return an object, and their status through a last parameter, which is left out here. */
const creators = {
  clCreateContext: [MEMORY, UINT, MEMORY, MEMORY, MEMORY],
  clCreateCommandQueue: [HANDLE, HANDLE, BITS],
  clCreateProgramWithSource: [HANDLE, UINT, LIST, MEMORY],
  clCreateProgramWithBinary: [HANDLE, UINT, MEMORY, MEMORY, LIST, MEMORY],
  clCreateProgramWithIL: [HANDLE, MEMORY, SIZE],
  clCreateKernel: [HANDLE, TEXT],
  clCreateBuffer: [HANDLE, BITS, SIZE, MEMORY],
  clCreateSubBuffer: [HANDLE, BITS, UINT, MEMORY],
  clCreateImage: [HANDLE, BITS, MEMORY, MEMORY, MEMORY],
  clCreateSampler: [HANDLE, UINT, UINT, UINT],
} as const;

type Arguments<List extends readonly (keyof Types)[]> = { -readonly [At in keyof List]: Types[List[At]] };
export type Command = keyof typeof commands;
export type CommandArguments<Name extends Command> = Arguments<(typeof commands)[Name]>;

export class OpenClError extends ClplayError {
  constructor(
    readonly call: string,
    readonly status: number,
  ) {
    // On a GPU, a kernel's bad access fails the wait for it.
    super(
      "failed",
      `${call} failed with ${describeStatus(status)}`,
      call === "clWaitForEvents" ? "kernelFault" : undefined,
    );
  }
}

export const loaderName = (platform: string = process.platform) =>
  ({ darwin: "/System/Library/Frameworks/OpenCL.framework/OpenCL", win32: "OpenCL.dll" })[platform] ?? "libOpenCL.so.1";

// Compilers recurse on their caller's stack: with koffi's 2 MiB, a long chain of `else if` crashes PoCL.
koffi.config({ sync_stack_size: 16 * 2 ** 20 });
koffi.pointer(HANDLE, koffi.opaque());

let loader: ReturnType<typeof koffi.load> | undefined;
const bound = new Map<string, (...args: unknown[]) => unknown>();

/** The first call decides which library gets all later ones. */
export function loadLoader(name = loaderName()) {
  loader ??= koffi.load(name);
  return loader;
}

/** Binds on first use, because an older loader lacks the newer functions. */
function bind(name: string, result: string, parameters: readonly string[]) {
  const native = bound.get(name) ?? loadLoader().func(name, result, [...parameters]);
  bound.set(name, native);
  return native;
}

/** Calls a function and returns its status. */
export const attempt = <Name extends Command>(name: Name, ...args: CommandArguments<Name>) =>
  bind(name, "int", commands[name])(...(args as unknown[])) as number;

/** Calls a function, and throws unless it succeeds. */
export function call<Name extends Command>(name: Name, ...args: CommandArguments<Name>): void {
  const status = attempt(name, ...args);
  if (status !== 0) throw new OpenClError(name, status);
}

export function create<Name extends keyof typeof creators>(
  name: Name,
  ...args: Arguments<(typeof creators)[Name]>
): Handle {
  const status = new Int32Array(1);
  const handle = bind(name, HANDLE, [...creators[name], MEMORY])(...(args as unknown[]), status) as Handle;
  if (status[0]) throw new OpenClError(name, status[0]);
  return handle;
}

/** An array of `size_t` or of handles. clplay runs in 64-bit processes only. */
export const words = (...values: Size[]) => BigUint64Array.from(values, BigInt);

export const addressOf = (memory: ArrayBufferView) => koffi.address(memory);
