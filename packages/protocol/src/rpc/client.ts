import { ClplayError } from "../errors.ts";
import { formatBytes, limits } from "../limits.ts";
import {
  type CallOptions,
  type EventsOf,
  type MethodName,
  methods,
  type ParamsOf,
  type ResultOf,
} from "../methods/index.ts";
import type { Method } from "../methods/method.ts";
import { validate } from "../validate.ts";
import { decodeFrame, encodeFrame, type Frame, type Message } from "./frames.ts";

/** What the browser's WebSocket and the `ws` package's have in common. */
export interface Socket {
  binaryType: string;
  send(frame: Frame): void;
  close(): void;
  addEventListener(type: "message", listener: (event: { data: unknown }) => void): void;
  addEventListener(type: "open" | "close" | "error", listener: () => void): void;
}

interface OpenRequest {
  method: Method;
  on: Record<string, ((event: object) => void) | undefined>;
  cancel(): void;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

export const socketUrl = (origin: string, token: string) =>
  `${origin.replace(/^http/, "ws")}/ws?token=${encodeURIComponent(token)}`;

const disconnected = () => new ClplayError("disconnected", "The connection to the agent was lost.");

/** A character takes up to three bytes, and most frames are too short to need counting. */
const isOversized = (frame: Frame) =>
  frame.length * 3 > limits.frameBytes && new Blob([frame]).size > limits.frameBytes;

export class Client {
  readonly closed: Promise<void>;
  private readonly requests = new Map<unknown, OpenRequest>();
  private nextId = 1;
  private isClosed = false;

  private constructor(private readonly socket: Socket) {
    socket.binaryType = "arraybuffer";
    socket.addEventListener("message", ({ data }) =>
      this.receive(decodeFrame(data instanceof ArrayBuffer ? new Uint8Array(data) : String(data))),
    );
    this.closed = new Promise((resolve) =>
      socket.addEventListener("close", () => {
        this.isClosed = true;
        for (const request of this.requests.values()) request.reject(disconnected());
        resolve();
      }),
    );
  }

  static connect(socket: Socket): Promise<Client> {
    const client = new Client(socket);
    return new Promise((resolve, reject) => {
      socket.addEventListener("open", () => resolve(client));
      socket.addEventListener("error", () => reject(disconnected()));
    });
  }

  async call<Name extends MethodName>(
    name: Name,
    params: ParamsOf<Name>,
    { signal, on = {} }: CallOptions<EventsOf<Name>> = {},
  ): Promise<ResultOf<Name>> {
    const cancelled = () => new ClplayError("cancelled", "Cancelled.");
    if (this.isClosed) throw disconnected();
    if (signal?.aborted) throw cancelled();
    const id = this.nextId++;
    const frame = encodeFrame({ id, method: name, params });
    if (isOversized(frame)) {
      throw new ClplayError("limit", `A message is limited to ${formatBytes(limits.frameBytes)}.`);
    }
    // The agent ends a cancelled request itself, so that each request has exactly one answer.
    const cancel = () => this.socket.send(encodeFrame({ method: "cancel", params: { request: id } }));
    signal?.addEventListener("abort", cancel);
    try {
      const result = await new Promise((resolve, reject) => {
        this.requests.set(id, { method: methods[name], on: on as OpenRequest["on"], cancel, resolve, reject });
        this.socket.send(frame);
      });
      return validate(methods[name].result, result, `The agent's answer to ${name}`) as ResultOf<Name>;
    } finally {
      this.requests.delete(id);
      signal?.removeEventListener("abort", cancel);
    }
  }

  close(): void {
    this.socket.close();
  }

  private receive({ id, method, params, result, error }: Message): void {
    const request = this.requests.get(method ? params?.request : id);
    if (!request) return;
    if (method) {
      const schema = request.method.events[method];
      try {
        if (schema) request.on[method]?.(validate(schema, params, `The agent's ${method} message`));
      } catch (fault) {
        request.cancel();
        request.reject(fault);
      }
    } else if (error) request.reject(ClplayError.fromWire(error));
    else request.resolve(result);
  }
}
