import type { Kernel, Parameter } from "@clplay/protocol";
import { statusCodes } from "@clplay/protocol/status";
import { attempt, call, create, type Handle, OpenClError } from "./api.ts";
import type { OpenDevice } from "./devices.ts";
import { asNumber, asSizes, asText, listHandles, query, unlessRefused } from "./info.ts";

const KERNEL = { FUNCTION_NAME: 0x1190, NUM_ARGS: 0x1191 };
const ARG = {
  ADDRESS_QUALIFIER: 0x1196,
  ACCESS_QUALIFIER: 0x1197,
  TYPE_NAME: 0x1198,
  TYPE_QUALIFIER: 0x1199,
  NAME: 0x119a,
};
const GROUP = {
  SIZE: 0x11b0,
  COMPILE_SIZE: 0x11b1,
  LOCAL_MEM_SIZE: 0x11b2,
  PREFERRED_MULTIPLE: 0x11b3,
  PRIVATE_MEM_SIZE: 0x11b4,
};
const SPACES: Record<number, Parameter["space"]> = { 4507: "global", 4508: "local", 4509: "constant" };
const ACCESSES: Record<number, Parameter["access"]> = { 4512: "read_only", 4513: "write_only", 4514: "read_write" };
const CONST_BIT = 1;

function describeParameter(kernel: Handle, index: number): Parameter {
  const ask = (name: number) => query("clGetKernelArgInfo", kernel, index, name);
  return {
    // PoCL renames built-ins with macros, which also catch a parameter called `step` or `length`.
    name: asText(ask(ARG.NAME)).replace(/^_cl_/, "") || `arg${index}`,
    type: asText(ask(ARG.TYPE_NAME)).replace(/\s+\*/g, "*"),
    space: SPACES[asNumber(ask(ARG.ADDRESS_QUALIFIER))] ?? "private",
    access: ACCESSES[asNumber(ask(ARG.ACCESS_QUALIFIER))] ?? "none",
    const: (asNumber(ask(ARG.TYPE_QUALIFIER)) & CONST_BIT) !== 0,
  };
}

function describeKernel(device: OpenDevice, kernel: Handle): Kernel {
  const group = (name: number) =>
    unlessRefused(() => query("clGetKernelWorkGroupInfo", kernel, device.handle, name)) ?? Buffer.alloc(8);
  const parameterCount = asNumber(query("clGetKernelInfo", kernel, KERNEL.NUM_ARGS));
  const required = asSizes(group(GROUP.COMPILE_SIZE));
  const parameters = unlessRefused(() =>
    Array.from({ length: parameterCount }, (_, index) => describeParameter(kernel, index)),
  );
  return {
    name: asText(query("clGetKernelInfo", kernel, KERNEL.FUNCTION_NAME)),
    parameterCount,
    // Clover answers with empty types where it does not know them.
    parameters: parameters?.every(({ type }) => type !== "") ? parameters : undefined,
    workGroupSize: asNumber(group(GROUP.SIZE)),
    preferredMultiple: asNumber(group(GROUP.PREFERRED_MULTIPLE)),
    requiredWorkGroupSize: required[0] ? required : undefined,
    localMemoryBytes: asNumber(group(GROUP.LOCAL_MEM_SIZE)),
    privateMemoryBytes: asNumber(group(GROUP.PRIVATE_MEM_SIZE)),
  };
}

/** NVIDIA lists the kernel that it makes of a block for `enqueue_kernel` beside the user's. */
const OF_BLOCK = /^__\w+_block_invoke/;

export function describeKernels(device: OpenDevice, program: Handle): Kernel[] {
  const kernels = listHandles((...rest) => call("clCreateKernelsInProgram", program, ...rest));
  try {
    return kernels.map((kernel) => describeKernel(device, kernel)).filter(({ name }) => !OF_BLOCK.test(name));
  } finally {
    for (const kernel of kernels) attempt("clReleaseKernel", kernel);
  }
}

/** Takes the user's name for a kernel. PoCL puts `_cl_` before one that is also a built-in's, such as `step`. */
export function createKernel(program: Handle, name: string): Handle {
  try {
    return create("clCreateKernel", program, name);
  } catch (error) {
    if (!(error instanceof OpenClError) || error.status !== statusCodes.CL_INVALID_KERNEL_NAME) throw error;
    return create("clCreateKernel", program, `_cl_${name}`);
  }
}
