import { compileOnlyName } from "@clplay/protocol/compile-only";
import { ClplayError } from "@clplay/protocol/errors";
import { LRUCache } from "lru-cache";
import { unlessAborted, withResolvers } from "../promises.ts";

/** Killing a worker costs a new one its slow first build, so a stale build this close to its end is left to finish. */
const PATIENCE_MS = 300;

const stale = () => new ClplayError("stale", "A newer build of this document replaced this one.");

interface Running {
  key: string;
  startedAt: number;
  stop: AbortController;
  eviction?: NodeJS.Timeout;
}

/** The builds of one client, document and device: one in flight, one waiting, and the newest wins. */
export class Lane {
  private running?: Running;
  private waiting?: { start(): void; reject(reason: unknown): void };
  private newestKey = "";
  private lastMs = 0;

  /** `spareIsReady` resolves when another worker could take a build at once. */
  constructor(
    private readonly spareIsReady: () => Promise<void>,
    private readonly patienceMs = PATIENCE_MS,
  ) {}

  /** Says that this is now the only build that matters, also where the cache answers it. */
  supersede(key: string): void {
    this.newestKey = key;
    this.waiting?.reject(stale());
    this.waiting = undefined;
    const { running } = this;
    if (!running || running.key === key || running.eviction) return;
    const remainingMs = this.lastMs - (performance.now() - running.startedAt);
    const isStale = () => this.running === running && this.newestKey !== running.key;
    running.eviction = setTimeout(
      async () => {
        if (isStale()) await this.spareIsReady();
        running.eviction = undefined;
        if (isStale()) running.stop.abort(stale());
      },
      remainingMs > this.patienceMs ? 0 : Math.max(0, remainingMs + this.patienceMs),
    );
  }

  async run<Result>(
    key: string,
    build: (signal: AbortSignal) => Promise<Result>,
    signal?: AbortSignal,
  ): Promise<Result> {
    this.supersede(key);
    const { promise, resolve, reject } = withResolvers<Result>();
    const start = () => this.start(key, build, signal).then(resolve, reject);
    if (this.running) this.waiting = { start, reject };
    else start();
    return unlessAborted(promise, signal);
  }

  private async start<Result>(key: string, build: (signal: AbortSignal) => Promise<Result>, signal?: AbortSignal) {
    const running: Running = { key, startedAt: performance.now(), stop: new AbortController() };
    const cancel = () => running.stop.abort(signal?.reason);
    this.running = running;
    signal?.addEventListener("abort", cancel);
    try {
      signal?.throwIfAborted();
      const result = await build(running.stop.signal);
      this.lastMs = performance.now() - running.startedAt;
      return result;
    } finally {
      signal?.removeEventListener("abort", cancel);
      clearTimeout(running.eviction);
      const next = this.waiting;
      this.running = this.waiting = undefined;
      next?.start();
    }
  }
}

/** One client's lanes, by device and name. */
export class Lanes {
  private readonly lanes = new LRUCache<string, Lane>({ max: 256 });

  constructor(private readonly spareIsReady: (deviceId: string) => Promise<void>) {}

  laneFor(deviceId: string, name: string): Lane {
    const key = `${deviceId} ${name}`;
    // A tool costs nothing to kill.
    const patienceMs = compileOnlyName(deviceId) === undefined ? PATIENCE_MS : 0;
    const lane = this.lanes.get(key) ?? new Lane(() => this.spareIsReady(deviceId), patienceMs);
    this.lanes.set(key, lane);
    return lane;
  }
}
