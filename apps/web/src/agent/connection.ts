import { Client, ClplayError, checkAgent, PROTOCOL_VERSION, socketUrl } from "@clplay/protocol";
import { create } from "zustand";
import { credentials, keepCredentials } from "./token.ts";

export type ConnectionStatus = "connecting" | "connected" | "gone" | "noToken" | "wrongToken" | "outdated";

export const useConnection = create<{ status: ConnectionStatus }>(() => ({ status: "connecting" }));

export const isConnected = () => useConnection.getState().status === "connected";
export const useIsConnected = () => useConnection(({ status }) => status === "connected");

const RETRY_MS = 700;

let client: Client | undefined;
let retryNow = () => {};

export const call: Client["call"] = (...args) =>
  client?.call(...args) ??
  Promise.reject(new ClplayError("disconnected", "The agent is not running. Start it with `clplay`."));

/** Someone else may hold the port by now, so the agent proves itself before each time that it is sent the token. */
async function connect(): Promise<Client | ConnectionStatus> {
  const known = credentials();
  if (!known) return "noToken";
  const holder = await checkAgent(location.origin, known.token);
  if (holder.kind !== "ours") return holder.kind === "otherToken" ? "wrongToken" : "gone";
  if ((known.port ?? holder.port) !== holder.port) return "wrongToken";
  keepCredentials({ ...known, port: holder.port });
  const connected = await Client.connect(new WebSocket(socketUrl(location.origin, known.token)));
  if ((await connected.call("hello", {})).protocol === PROTOCOL_VERSION) return connected;
  connected.close();
  return "outdated";
}

export async function stayConnected(): Promise<never> {
  for (;;) {
    const outcome = await connect().catch(() => "gone" as const);
    if (outcome instanceof Client) {
      client = outcome;
      useConnection.setState({ status: "connected" });
      await outcome.closed;
      client = undefined;
    }
    useConnection.setState({ status: outcome instanceof Client ? "gone" : outcome });
    await new Promise<void>((resolve) => {
      retryNow = resolve;
      setTimeout(resolve, RETRY_MS);
    });
  }
}

/** Resolves when the next attempt to connect has ended, however it has. */
export function connectionAttempt(): Promise<void> {
  if (isConnected()) return Promise.resolve();
  retryNow();
  return new Promise((resolve) => {
    const stop = useConnection.subscribe(() => {
      stop();
      resolve();
    });
  });
}

export function onEachConnection(listener: () => void): void {
  useConnection.subscribe((now, before) => now.status === "connected" && before.status !== "connected" && listener());
}
