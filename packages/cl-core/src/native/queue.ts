import { attempt, call, create, type Handle, words } from "./api.ts";
import type { OpenDevice } from "./devices.ts";

const PROFILING_ENABLE = 2;
const STAMP = { START: 0x1282, END: 0x1283 };

const queues = new WeakMap<OpenDevice, Handle>();

export function queueOf(device: OpenDevice): Handle {
  const queue = queues.get(device) ?? create("clCreateCommandQueue", device.context, device.handle, PROFILING_ENABLE);
  queues.set(device, queue);
  return queue;
}

/** Enqueues a command and returns its event. */
export function withEvent(enqueue: (event: BigUint64Array) => void): Handle {
  const event = new BigUint64Array(1);
  enqueue(event);
  return event[0] as Handle;
}

/** Waits for a command, and returns its profiling stamps, which are 0 where the driver has none. Releases the event. */
export function stampsOf(event: Handle): { start: bigint; end: bigint } {
  const stamp = (name: number) => {
    const nanoseconds = new BigUint64Array(1);
    attempt("clGetEventProfilingInfo", event, name, 8, nanoseconds, null);
    return nanoseconds[0] as bigint;
  };
  try {
    call("clWaitForEvents", 1, words(event));
    return { start: stamp(STAMP.START), end: stamp(STAMP.END) };
  } finally {
    attempt("clReleaseEvent", event);
  }
}

/** The stamps are too large for a number, but their difference is not. */
export const millisecondsBetween = (start: bigint, end: bigint) => Number(end - start) / 1e6;

/** Waits for a command, and returns how long the driver says that it took. */
export function millisecondsOf(event: Handle): number {
  const { start, end } = stampsOf(event);
  return millisecondsBetween(start, end);
}
