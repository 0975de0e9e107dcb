export interface Turn {
  /** Aborts when a newer turn begins. Pass it on where the older job should also stop. */
  signal: AbortSignal;
  /** Makes a function do nothing once a newer turn has begun. */
  ifNewest<Args extends unknown[]>(show: (...args: Args) => unknown): (...args: Args) => void;
}

/** For questions of which only the newest answer counts. Each call of the result begins a turn, and ends the one before. */
export function newestOnly(): () => Turn {
  let current: AbortController | undefined;
  return () => {
    current?.abort();
    current = new AbortController();
    const { signal } = current;
    return {
      signal,
      ifNewest:
        (show) =>
        (...args) =>
          void (signal.aborted || show(...args)),
    };
  };
}
