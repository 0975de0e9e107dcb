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
import type { WebSocket } from "ws";

export interface Call<Name extends MethodName> {
  signal: AbortSignal;
  on: Required<Listeners<EventsOf<Name>>>;
}

export type Handlers = {
  [Name in MethodName]: (params: ParamsOf<Name>, call: Call<Name>) => ResultOf<Name> | Promise<ResultOf<Name>>;
};

type AnyHandler = (params: unknown, call: { signal: AbortSignal; on: object }) => Promise<Record<string, unknown>>;

/** What a queued frame costs beside its content. It matters when the frames are tiny. */
const FRAME_OVERHEAD_BYTES = 1024;

/** Speaks JSON-RPC with one client. Each request ends with one result or one error, and nothing follows that. */
export function serveClient(socket: WebSocket, handlers: Handlers): void {
  const open = new Map<unknown, AbortController>();
  const cancel = (id: unknown) => open.get(id)?.abort(new ClplayError("cancelled", "Cancelled."));

  let unsentFrames = 0;

  /** A client that does not read would otherwise fill the agent's memory. */
  function queue(write: (onSent: () => void) => void) {
    if (socket.bufferedAmount + unsentFrames * FRAME_OVERHEAD_BYTES > limits.unsentBytes) socket.terminate();
    if (socket.readyState !== socket.OPEN) return;
    unsentFrames++;
    write(() => unsentFrames--);
  }

  const send = (message: Omit<Message, "jsonrpc">) => queue((onSent) => socket.send(encodeFrame(message), onSent));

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
      return await unlessAborted(Promise.resolve((handlers[name] as AnyHandler)(checked, { signal, on })), signal);
    } finally {
      open.delete(id);
    }
  }

  socket.on("message", async (data: Buffer, isBinary) => {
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
  socket.on("ping", (data) => queue((onSent) => socket.pong(data, false, onSent)));
  // `ws` closes the socket itself after a faulty or oversized frame, with the status that says so.
  socket.on("error", () => {});
  socket.on("close", () => {
    for (const id of open.keys()) cancel(id);
  });
}
