import * as z from "zod";
import { ClplayError } from "../errors.ts";

const idSchema = z.union([z.number(), z.string()]);
export type RequestId = z.infer<typeof idSchema>;

const messageSchema = z.object({
  jsonrpc: z.literal("2.0"),
  id: idSchema.nullable().optional(),
  method: z.string().optional(),
  params: z.record(z.string(), z.unknown()).optional(),
  result: z.record(z.string(), z.unknown()).optional(),
  error: z
    .object({ code: z.int(), message: z.string(), data: z.object({ reason: z.string().optional() }).optional() })
    .optional(),
});
export type Message = z.infer<typeof messageSchema>;

export type Frame = string | Uint8Array<ArrayBuffer>;

const LENGTH_BYTES = 4;

/** A binary frame is the JSON's length (32 bits, little-endian), the JSON without its `bytes`, then those bytes. */
export function encodeFrame(body: Omit<Message, "jsonrpc">): Frame {
  const message = { jsonrpc: "2.0", ...body };
  const part = message.result ? "result" : "params";
  const { bytes, ...rest } = message[part] ?? {};
  if (!(bytes instanceof Uint8Array)) return JSON.stringify(message);
  const header = new TextEncoder().encode(JSON.stringify({ ...message, [part]: rest }));
  const frame = new Uint8Array(LENGTH_BYTES + header.length + bytes.length);
  new DataView(frame.buffer).setUint32(0, header.length, true);
  frame.set(header, LENGTH_BYTES);
  frame.set(bytes, LENGTH_BYTES + header.length);
  return frame;
}

/** Carries the request's id where the faulty message had one, so that the request still gets its answer. */
export class FrameError extends ClplayError {
  id: RequestId | null = null;
}

function decodeText(text: string): Message {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    throw new FrameError("parse", "The message is not JSON.");
  }
  const { data } = messageSchema.safeParse(value);
  if (data) return data;
  const error = new FrameError(
    "invalidRequest",
    'A message is one JSON-RPC object, with "jsonrpc": "2.0" and named parameters.',
  );
  error.id = z.object({ id: idSchema }).safeParse(value).data?.id ?? null;
  throw error;
}

export function decodeFrame(frame: string | Uint8Array): Message {
  if (typeof frame === "string") return decodeText(frame);
  const view = new DataView(frame.buffer, frame.byteOffset, frame.length);
  const end = frame.length < LENGTH_BYTES ? Infinity : LENGTH_BYTES + view.getUint32(0, true);
  if (end > frame.length) throw new FrameError("parse", "The binary frame is shorter than its header says.");
  const message = decodeText(new TextDecoder().decode(frame.subarray(LENGTH_BYTES, end)));
  const part = message.result ? "result" : "params";
  return { ...message, [part]: { ...message[part], bytes: frame.subarray(end) } };
}
