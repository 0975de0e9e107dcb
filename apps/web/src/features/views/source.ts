import { Elements } from "@clplay/experiment/data";
import type { BufferResult, ParamsOf } from "@clplay/protocol";
import { call } from "@/agent/connection.ts";

/** A buffer that stays with the agent; the page fetches only what it shows. */
export interface ViewProps {
  runId: string;
  name: string;
  buffer: BufferResult;
}

export async function readElements(
  { runId, name, buffer }: ViewProps,
  region: Omit<ParamsOf<"read">, "runId" | "buffer">,
  signal?: AbortSignal,
): Promise<Elements> {
  const { bytes } = await call("read", { runId, buffer: name, ...region }, { signal });
  // A copy starts on a boundary that typed arrays can use.
  return new Elements(buffer.layout, bytes.slice());
}
