import { ClplayError } from "@clplay/protocol";
import type { AgentClient, Host, Refusal } from "./host.ts";
import { createSlice } from "./slice.ts";

export type ConnectionStatus = "connecting" | "connected" | Refusal;
export type Connection = ReturnType<typeof createConnection>;

const RETRY_MS = 700;

export function createConnection(host: Host) {
  const slice = createSlice<{ status: ConnectionStatus }>({ status: "connecting" });
  let client: AgentClient | undefined;
  let retryNow = () => {};

  const isOpen = () => slice.get().status === "connected";

  const call: AgentClient["call"] = (...args) =>
    client?.call(...args) ??
    Promise.reject(new ClplayError("disconnected", "The agent is not running. Start it with `clplay`."));

  async function keepOpen(): Promise<never> {
    for (;;) {
      const outcome = await host.connect().catch(() => "gone" as const);
      if (typeof outcome !== "string") {
        client = outcome;
        slice.set({ status: "connected" });
        await outcome.closed;
        client = undefined;
      }
      slice.set({ status: typeof outcome === "string" ? outcome : "gone" });
      await new Promise<void>((resolve) => {
        retryNow = resolve;
        setTimeout(resolve, RETRY_MS);
      });
    }
  }

  /** Resolves when the next attempt to connect has ended, however it has. */
  async function attempt(): Promise<void> {
    if (isOpen()) return;
    retryNow();
    await new Promise((resolve) => {
      const stop = slice.subscribe(() => resolve(stop()));
    });
  }

  const onOpen = (listener: () => void) =>
    slice.subscribe((_, before) => isOpen() && before.status !== "connected" && listener());

  return { ...slice, isOpen, call, keepOpen, attempt, onOpen };
}
