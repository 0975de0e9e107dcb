import { ClplayError } from "@clplay/protocol";
import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import { unlessAborted, withResolvers } from "../promises.ts";
import type { CpuLoad } from "../scheduling/cpu-load.ts";
import { findClangd, installAdvice } from "../tools.ts";
import { Clangd } from "./clangd.ts";
import { timedOut } from "./tool-process.ts";

export const MAX_PROCESSES = 4;
const IDLE_MS = 10 * 60_000;
/** An outdated job may take this long. After that, a new process is likely to answer sooner. */
const PATIENCE_MS = 1000;
/** The first failure may have had another cause than the text. */
const MAX_FAILURES = 2;

export interface Job<Result> {
  /** Stands for the text and its set-up. */
  key: string;
  isTrusted: boolean;
  seconds: number;
  signal: AbortSignal;
  /** Goes first, and makes any job for another text outdated. */
  isNewestEdit?: boolean;
  work(clangd: Clangd): Promise<Result>;
}

export const stale = () => new ClplayError("stale", "A newer edit has replaced this text.");

/** No more jobs run than there may be processes, so a job that needs one always finds an idle one to replace. */
const inTurn = pLimit(MAX_PROCESSES);
/** Those that have a process, the longest unused first. */
const queues = new Set<ClangdQueue>();

/** One client's clangd, and the jobs that wait for it. */
export class ClangdQueue {
  private clangd?: Clangd;
  private readonly waiting: (() => Promise<void>)[] = [];
  private running?: { key: string; startedAt: number; stop: AbortController };
  private isDraining = false;
  private idleTimer?: NodeJS.Timeout;
  private readonly failures = new LRUCache<string, { error: unknown; count: number }>({ max: 32 });

  constructor(private readonly cpuLoad: CpuLoad) {}

  run<Result>(job: Job<Result>): Promise<Result> {
    const { promise, resolve, reject } = withResolvers<Result>();
    const start = () => inTurn(() => this.perform(job)).then(resolve, reject);
    if (job.isNewestEdit) this.waiting.unshift(start);
    else this.waiting.push(start);
    void this.drain();
    return promise;
  }

  /** Gives up on the running job if it is for another text and takes long. */
  outdate(newestKey: string): void {
    if (!this.running || this.running.key === newestKey) return;
    const { startedAt, stop } = this.running;
    setTimeout(() => stop.abort(stale()), Math.max(startedAt + PATIENCE_MS - performance.now(), 0));
  }

  release(): void {
    clearTimeout(this.idleTimer);
    this.clangd?.kill();
    this.clangd = undefined;
    queues.delete(this);
  }

  private async drain(): Promise<void> {
    if (this.isDraining) return;
    this.isDraining = true;
    for (let start = this.waiting.shift(); start; start = this.waiting.shift()) await start();
    this.isDraining = false;
  }

  private async perform<Result>({ key, isTrusted, seconds, signal, work }: Job<Result>): Promise<Result> {
    signal.throwIfAborted();
    const attempt = `${key} ${seconds}`;
    const failure = this.failures.get(attempt);
    if (failure && failure.count >= MAX_FAILURES) throw failure.error;
    const clangd = this.acquire(isTrusted);
    const stop = new AbortController();
    const timer = setTimeout(() => stop.abort(timedOut("clangd", seconds)), seconds * 1000);
    this.running = { key, startedAt: performance.now(), stop };
    try {
      return await this.cpuLoad.during(unlessAborted(work(clangd), stop.signal));
    } catch (error) {
      if (stop.signal.aborted || !clangd.isAlive) this.release();
      if (!clangd.isAlive && !(error instanceof ClplayError && error.kind === "stale"))
        this.failures.set(attempt, { error, count: (failure?.count ?? 0) + 1 });
      throw error;
    } finally {
      clearTimeout(timer);
      this.running = undefined;
      if (this.clangd) this.idleTimer = setTimeout(() => this.release(), IDLE_MS);
    }
  }

  private acquire(isTrusted: boolean): Clangd {
    if (this.clangd?.isTrusted !== isTrusted) this.release();
    clearTimeout(this.idleTimer);
    queues.delete(this);
    if (!this.clangd?.isAlive) {
      const path = findClangd();
      if (!path) throw new ClplayError("notFound", `clangd was not found. ${installAdvice("clangd")}`, "missingTool");
      if (queues.size >= MAX_PROCESSES) [...queues].find(({ running }) => !running)?.release();
      this.clangd = new Clangd(path, isTrusted);
    }
    queues.add(this);
    return this.clangd;
  }
}
