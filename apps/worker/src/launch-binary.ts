import { binaryOf, buildProgram, type OpenDevice, releaseProgram } from "@clplay/cl-core";
import { attempt, call, create, words } from "@clplay/cl-core/native/api";
import { queueOf } from "@clplay/cl-core/native/queue";
import type { JobParams, JobResult } from "@clplay/jobs/table";
import { deviceAt } from "./driver.ts";
import { buildVariant, builtProgram } from "./programs.ts";
import { ScratchBuffer } from "./watch/scratch-buffer.ts";

/** Below this many work-items in each dimension, PoCL makes code with narrower ids. */
const SMALL_GRID = 65_535;

const PROBE = `kernel void probe(global uint *sizes) {
  if (get_group_id(0) + get_group_id(1) + get_group_id(2) == 0) for (int d = 0; d < 3; d++) sizes[d] = get_local_size(d);
}`;

const chosen = new Map<string, number[]>();

/** PoCL chooses a local size by the global one alone, so a kernel of our own can learn it. */
function localSizeFor(device: OpenDevice, global: number[]): number[] {
  const key = `${device.handle} ${global}`;
  const known = chosen.get(key);
  if (known) return known;
  const { program, build } = buildProgram(device, { kind: "source", text: PROBE }, "");
  if (!program) throw new Error(build.log);
  const kernel = create("clCreateKernel", program, "probe");
  const answer = new ScratchBuffer(device);
  try {
    const buffer = words(answer.cleared(12));
    call("clSetKernelArg", kernel, 0, buffer.byteLength, buffer);
    call("clEnqueueNDRangeKernel", queueOf(device), kernel, global.length, null, words(...global), null, 0, null, null);
    const sizes = [...answer.read(3)];
    chosen.set(key, sizes);
    return sizes;
  } finally {
    answer.release();
    attempt("clReleaseKernel", kernel);
    releaseProgram(program);
  }
}

export function launchBinary({ program: job, launch }: JobParams<"launchBinary">): JobResult<"launchBinary"> {
  const { program } = builtProgram(job);
  const [x = 1, y = 1, z = 1] = launch.local ?? localSizeFor(deviceAt(job.device), launch.global);
  const variant = [
    ...[x, y, z],
    ...(launch.offset?.some(Boolean) ? [] : ["goffs0"]),
    ...(Math.max(...launch.global) < SMALL_GRID ? ["smallgrid"] : []),
  ].join("-");
  process.env.POCL_BINARY_SPECIALIZE_WG = variant;
  try {
    const bytes = binaryOf(program);
    if (Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).includes(`/${variant}/`)) return { bytes, variant };
    // PoCL makes a program's binary once, and this one's has been made for another launch.
    const anew = buildVariant(job, job.code).program;
    try {
      return { bytes: anew ? binaryOf(anew) : bytes, variant };
    } finally {
      if (anew) releaseProgram(anew);
    }
  } finally {
    delete process.env.POCL_BINARY_SPECIALIZE_WG;
  }
}
