import type { TimedBy } from "@clplay/protocol";
import { attempt, call, create } from "./api.ts";
import type { OpenDevice } from "./devices.ts";
import { millisecondsBetween, queueOf, stampsOf, withEvent } from "./queue.ts";

type Enqueue = (event: BigUint64Array) => void;

const [READ_WRITE, BLOCKING] = [1, 1];
/** No kernel is as quick as this. */
const LEAST_KERNEL_MS = 1e-5;
/** What a device's timer and the host's may differ by, in rate and in resolution. */
const SLACK = { factor: 1.25, ms: 0.1 };
const PAUSES_MS = [2, 8, 32];

const mayBeWithin = (shorterMs: number, longerMs: number) => shorterMs <= longerMs * SLACK.factor + SLACK.ms;

function observe(enqueue: Enqueue) {
  const before = performance.now();
  const stamps = stampsOf(withEvent(enqueue));
  return { ...stamps, before, after: performance.now() };
}

/**
 * Whether the stamps count nanoseconds: rusticl's stand still, and Apple's count ticks. The clock brackets two commands
 * with a pause between them, and so bounds the time from one stamp to the other, however busy the machine is.
 */
function stampsKeepTime(device: OpenDevice): boolean {
  const word = new Uint8Array(4);
  const buffer = create("clCreateBuffer", device.context, READ_WRITE, word.length, null);
  const write: Enqueue = (event) =>
    call("clEnqueueWriteBuffer", queueOf(device), buffer, BLOCKING, 0, word.length, word, 0, null, event);
  try {
    // A queue's first command is slow, which would make the bounds wide.
    observe(write);
    for (const pauseMs of PAUSES_MS) {
      const first = observe(write);
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pauseMs);
      const second = observe(write);
      const [least, most] = [second.before - first.after, second.after - first.before];
      const stamped = millisecondsBetween(first.end, second.end);
      if (!mayBeWithin(least, stamped) || !mayBeWithin(stamped, most)) return false;
      if (most < 2 * least) break;
    }
    return true;
  } finally {
    attempt("clReleaseMemObject", buffer);
  }
}

/** Times one device's commands by their profiling stamps or, once those have disagreed with it, by the clock. */
class Stopwatch {
  timedBy: TimedBy;

  constructor(device: OpenDevice) {
    this.timedBy = stampsKeepTime(device) ? "profiling" : "clock";
  }

  /** Enqueues a kernel, waits for it and returns its time. */
  kernel(enqueue: Enqueue): number {
    const { stamped, clocked } = this.both(enqueue);
    if (stamped < LEAST_KERNEL_MS || !mayBeWithin(stamped, clocked)) this.timedBy = "clock";
    return this.timedBy === "clock" ? clocked : stamped;
  }

  /** The same for a transfer, which may well take no time on a device that shares the host's memory. */
  transfer(enqueue: Enqueue): number {
    const { stamped, clocked } = this.both(enqueue);
    return this.timedBy === "clock" || stamped < 0 || !mayBeWithin(stamped, clocked) ? clocked : stamped;
  }

  private both(enqueue: Enqueue) {
    const { start, end, before, after } = observe(enqueue);
    return { stamped: millisecondsBetween(start, end), clocked: after - before };
  }
}

const stopwatches = new WeakMap<OpenDevice, Stopwatch>();

export function stopwatchOf(device: OpenDevice): Stopwatch {
  const stopwatch = stopwatches.get(device) ?? new Stopwatch(device);
  stopwatches.set(device, stopwatch);
  return stopwatch;
}
