import { create } from "zustand";

/** What Cancel stops. */
export const useJobs = create<{ running: AbortController[] }>(() => ({ running: [] }));

export async function cancellable<Result>(
  work: (signal: AbortSignal) => Promise<Result>,
  stop = new AbortController(),
): Promise<Result> {
  useJobs.setState(({ running }) => ({ running: [...running, stop] }));
  try {
    return await work(stop.signal);
  } finally {
    useJobs.setState(({ running }) => ({ running: running.filter((other) => other !== stop) }));
  }
}

export function cancelAll(): void {
  for (const job of useJobs.getState().running) job.abort();
}

/** A kind of job of which the page wants only the newest: starting one cancels the one before. */
export function oneAtATime() {
  let current: AbortController | undefined;
  return <Result>(work: (signal: AbortSignal, isNewest: () => boolean) => Promise<Result>) => {
    current?.abort();
    const own = new AbortController();
    current = own;
    return cancellable((signal) => work(signal, () => current === own), own);
  };
}
