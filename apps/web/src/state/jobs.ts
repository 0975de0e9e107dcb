import { isErrorOf, messageOf } from "@clplay/protocol";
import { createSlice } from "./slice.ts";

export type Jobs = ReturnType<typeof createJobs>;

export const whyEnded = (error: unknown) => (isErrorOf(error, "cancelled") ? "Cancelled." : messageOf(error));

/** What Cancel stops. */
export function createJobs() {
  const slice = createSlice<{ running: AbortController[] }>({ running: [] });

  /** `superseded` stops the job too. */
  async function cancellable<Result>(
    job: (signal: AbortSignal) => Promise<Result>,
    superseded?: AbortSignal,
  ): Promise<Result> {
    const stop = new AbortController();
    superseded?.addEventListener("abort", () => stop.abort());
    slice.set(({ running }) => ({ running: [...running, stop] }));
    try {
      return await job(stop.signal);
    } finally {
      slice.set(({ running }) => ({ running: running.filter((other) => other !== stop) }));
    }
  }

  function cancelAll(): void {
    for (const job of slice.get().running) job.abort();
  }

  return { ...slice, cancellable, cancelAll };
}
