import { LRUCache } from "lru-cache";
import { unlessAborted } from "../promises.ts";

interface Running<Value> {
  promise: Promise<Value>;
  stop: AbortController;
  waiting: number;
}

/** Work that is done once for all who want it, stopped when the last of them has left, and remembered if it succeeds. */
export class SharedWork<Value extends object> {
  private readonly running = new Map<string, Running<Value>>();
  private readonly done: LRUCache<string, Value>;

  constructor(maxSize: number, sizeOf: (value: Value) => number) {
    this.done = new LRUCache({ max: 200, maxSize, sizeCalculation: (value) => 1 + sizeOf(value) });
  }

  async get(key: string, work: (signal: AbortSignal) => Promise<Value>, signal?: AbortSignal): Promise<Value> {
    signal?.throwIfAborted();
    const known = this.done.get(key);
    if (known) return known;
    const stop = new AbortController();
    const running = this.running.get(key) ?? { promise: work(stop.signal), stop, waiting: 0 };
    this.running.set(key, running);
    running.waiting++;
    try {
      const value = await unlessAborted(running.promise, signal);
      this.done.set(key, value);
      return value;
    } finally {
      if (--running.waiting === 0) {
        this.running.delete(key);
        running.stop.abort();
      }
    }
  }
}
