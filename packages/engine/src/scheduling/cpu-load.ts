import { unlessAborted, withResolvers } from "../promises.ts";

/** Counts the compilers and simulators at work. They never wait, so that the editor answers while a kernel runs. */
export class CpuLoad {
  private active = 0;
  private started = 0;
  private quiet = withResolvers<void>();

  async during<Result>(work: Promise<Result>): Promise<Result> {
    if (this.active++ === 0) this.quiet = withResolvers();
    this.started++;
    try {
      return await work;
    } finally {
      if (--this.active === 0) this.quiet.resolve();
    }
  }

  /** Resolves once none is at work, or the patience is spent. */
  async lull(patienceMs: number, signal?: AbortSignal): Promise<void> {
    if (this.active === 0) return;
    const spent = withResolvers<"spent">();
    const timer = setTimeout(spent.resolve, patienceMs, "spent");
    try {
      while (this.active > 0 && !(await unlessAborted(Promise.race([this.quiet.promise, spent.promise]), signal)));
    } finally {
      clearTimeout(timer);
    }
  }

  /** Returns a test of whether any has been at work since now. */
  watch(): () => boolean {
    const [wasActive, before] = [this.active > 0, this.started];
    return () => wasActive || this.started !== before;
  }
}
