import { isErrorOf, messageOf } from "@clplay/protocol";
import { type DependencyList, useEffect, useState } from "react";
import { useIsConnected } from "./connection.ts";

export interface Remote<Value> {
  /** The latest answer, which stays while a newer one is on its way. */
  value?: Value;
  error?: string;
}

/** Asks again when a dependency changes or the agent comes back, and drops the answers to older questions. */
export function useRemote<Value>(
  ask: (signal: AbortSignal) => Promise<Value> | undefined,
  dependencies: DependencyList,
): Remote<Value> {
  const [remote, setRemote] = useState<Remote<Value>>({});
  const isConnected = useIsConnected();
  // biome-ignore lint/correctness/useExhaustiveDependencies: the caller lists what `ask` depends on
  useEffect(() => {
    const stop = new AbortController();
    ask(stop.signal)?.then(
      (value) => stop.signal.aborted || setRemote({ value }),
      (error) => stop.signal.aborted || isErrorOf(error, "stale") || setRemote({ error: messageOf(error) }),
    );
    return () => stop.abort();
  }, [isConnected, ...dependencies]);
  return remote;
}
