import { unlessAborted } from "../promises.ts";
import type { CpuLoad } from "./cpu-load.ts";

type Work<Result> = () => Promise<Result>;

export interface Patience {
  /** How long to wait for the compilers, before each attempt. */
  waitMs: number;
  attempts: number;
  signal?: AbortSignal;
}

/** The use of one device, in the order of asking: untimed work side by side, and timed work alone. */
export class Turns {
  private lastTimed: Promise<unknown> = Promise.resolve();
  private readonly untimedSince = new Set<Promise<unknown>>();

  /** `cpuLoad` is given where the device is the processor that compilers run on too. */
  constructor(private readonly cpuLoad?: CpuLoad) {}

  get sharesCpu(): boolean {
    return this.cpuLoad !== undefined;
  }

  untimed<Result>(work: Work<Result>): Promise<Result> {
    const result = this.lastTimed.then(work);
    const ended: Promise<unknown> = Promise.allSettled([result]).then(() => this.untimedSince.delete(ended));
    this.untimedSince.add(ended);
    return result;
  }

  timed<Result>(work: Work<Result>, signal?: AbortSignal): Promise<Result> {
    const result = Promise.all([this.lastTimed, ...this.untimedSince]).then(work);
    this.untimedSince.clear();
    this.lastTimed = result.then(
      () => {},
      () => {},
    );
    return unlessAborted(result, signal);
  }

  /** For a build that nobody is waiting at the keyboard for. */
  compiling<Result>(work: Work<Result>): Promise<Result> {
    return this.sharesCpu ? this.untimed(work) : work();
  }

  /** Within a timed turn: waits for the compilers, and measures again if one has run meanwhile. */
  async undisturbed<Result>(
    measure: Work<Result>,
    { waitMs, attempts, signal }: Patience,
  ): Promise<{ result: Result; isDisturbed: boolean }> {
    for (let attempt = 1; ; attempt++) {
      await this.cpuLoad?.lull(waitMs, signal);
      const hasBeenBusy = this.cpuLoad?.watch();
      const result = await measure();
      const isDisturbed = hasBeenBusy?.() ?? false;
      if (!isDisturbed || attempt === attempts) return { result, isDisturbed };
    }
  }
}
