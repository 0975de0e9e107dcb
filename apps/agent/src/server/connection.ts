import { unlessAborted } from "@clplay/engine/promises";
import {
  ClplayError,
  decodeFrame,
  type EventsOf,
  encodeFrame,
  FrameError,
  type Listeners,
  limits,
  type Message,
  type MethodName,
  methods,
  type ParamsOf,
  type RequestId,
  type ResultOf,
  toWireError,
  validate,
} from "@clplay/protocol";
import pLimit from "p-limit";
import type { WebSocket } from "ws";
import { Outbox } from "./outbox.ts";

export interface Call<Name extends MethodName> {
  signal: AbortSignal;
  on: Required<Listeners<EventsOf<Name>>>;
}

export type Handlers = {
  [Name in MethodName]: (params: ParamsOf<Name>, call: Call<Name>) => ResultOf<Name> | Promise<ResultOf<Name>>;
};

type AnyHandler = (params: unknown, call: { signal: AbortSignal; on: object }) => Promise<Record<string, unknown>>;

/** Their answers take memory while they are made, where `unsentBytes` cannot count it. So each is made in its turn. */
const WITH_LARGE_ANSWERS: MethodName[] = ["read", "envelope", "binary", "export"];

/** Speaks JSON-RPC with one client. Each request ends with one result or one error, and nothing follows that. */
export function serveClient(socket: WebSocket, handlers: Handlers): void {
  const open = new Map<unknown, AbortController>();
  const cancel = (id: unknown) => open.get(id)?.abort(new ClplayError("cancelled", "Cancelled."));

  const outbox = new Outbox(socket);
  const send = (message: Omit<Message, "jsonrpc">) => outbox.add((onSent) => socket.send(encodeFrame(message), onSent));
  const turns = new Map(WITH_LARGE_ANSWERS.map((name) => [name, pLimit(1)]));

  async function inTurn<Result>(name: MethodName, signal: AbortSignal, work: () => Promise<Result>): Promise<Result> {
    const whenSettled = async () => {
      if (!signal.aborted) await outbox.settle();
      signal.throwIfAborted();
      return work();
    };
    return turns.get(name)?.(whenSettled) ?? work();
  }

  async function handle(id: RequestId, method: string, params: unknown) {
    if (!Object.hasOwn(methods, method)) throw new ClplayError("unknownMethod", `There is no method "${method}".`);
    if (open.has(id)) throw new ClplayError("invalidRequest", `The id ${id} belongs to a request that is still open.`);
    if (open.size >= limits.jobsPerClient)
      throw new ClplayError("limit", `A client is limited to ${limits.jobsPerClient} requests in flight.`);
    const name = method as MethodName;
    const checked = validate(methods[name].params, params ?? {}, `The ${name} request`);
    const controller = new AbortController();
    const notify = (event: string) => (body: object) => {
      if (open.get(id) === controller) send({ method: event, params: { request: id, ...body } });
    };
    const on = Object.fromEntries(Object.keys(methods[name].events).map((event) => [event, notify(event)]));
    open.set(id, controller);
    try {
      const { signal } = controller;
      const work = () => (handlers[name] as AnyHandler)(checked, { signal, on });
      return await unlessAborted(inTurn(name, signal, work), signal);
    } finally {
      open.delete(id);
    }
  }

  socket.on("message", async (data: Buffer, isBinary) => {
    if (outbox.isDropped) return;
    let id: RequestId | null = null;
    try {
      const message = decodeFrame(isBinary ? data : data.toString());
      id = message.id ?? null;
      if (message.method === undefined) throw new ClplayError("invalidRequest", "A request needs a method.");
      if (id !== null) send({ id, result: await handle(id, message.method, message.params) });
      else if (message.method === "cancel") cancel(message.params?.request);
    } catch (error) {
      send({ id: error instanceof FrameError ? error.id : id, error: toWireError(error) });
    }
  });
  socket.on("ping", (data) => outbox.add((onSent) => socket.pong(data, false, onSent)));
  // `ws` closes the socket itself after a faulty or oversized frame, with the status that says so.
  socket.on("error", () => {});
  socket.on("close", () => {
    for (const id of open.keys()) cancel(id);
  });
}
