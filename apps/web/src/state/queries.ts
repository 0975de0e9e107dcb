import { Elements } from "@clplay/experiment/data";
import type { BufferResult, ParamsOf } from "@clplay/protocol";
import type { Connection } from "./connection.ts";
import type { Program } from "./program.ts";

/** A buffer that stays with the agent; the page fetches only what it shows. */
export interface RunBuffer {
  runId: string;
  name: string;
  buffer: BufferResult;
}

type Region = Omit<ParamsOf<"read">, "runId" | "buffer">;
type FilePlace = { file: string; line: number; column: number };
export type EditorMethod = "complete" | "hover" | "signature" | "definition" | "outline" | "format";

interface Needs {
  connection: Connection;
  program: Program;
}

export type Queries = ReturnType<typeof createQueries>;

/** Questions whose answers only one view shows, and which the page does not keep. */
export function createQueries({ connection, program }: Needs) {
  const { call } = connection;

  async function elements({ runId, name, buffer }: RunBuffer, region: Region, signal: AbortSignal) {
    const { bytes } = await call("read", { runId, buffer: name, ...region }, { signal });
    // A copy starts on a boundary that typed arrays can use.
    return new Elements(buffer.layout, bytes.slice());
  }

  /** Gives what a value of the region should be, if the run's check found it wrong. */
  async function corrections(source: RunBuffer, region: Region, signal: AbortSignal) {
    const { runId, name, buffer } = source;
    if (!buffer.check?.first.length) return undefined;
    const [wrong, expected] = await Promise.all([
      call("read", { runId, buffer: name, ...region, part: "wrong" }, { signal }),
      elements(source, { ...region, part: "expected" }, signal),
    ]);
    return (index: number) => (wrong.bytes[index] ? expected.get(index) : undefined);
  }

  return {
    tools: (signal: AbortSignal) => call("tools", {}, { signal }),
    captures: (workspace: string, signal: AbortSignal) => call("captures", { workspace }, { signal }),
    report: (device: string, signal: AbortSignal) => call("info", { device }, { signal }),
    /** Not to be cancelled when the text changes: that would kill the warm worker that the next build needs. */
    binary: (buildId: string) => call("binary", { buildId, brief: true }),
    plan: () => call("plan", program.runParams()),
    preprocess: (signal: AbortSignal) =>
      program.mayCompile() ? call("preprocess", program.buildParams(), { signal }) : undefined,
    /** clangd is a compiler, so it waits for consent too. */
    clangd: async <Name extends EditorMethod>(name: Name, place: FilePlace, signal: AbortSignal) =>
      program.mayCompile()
        ? call<Name>(name, { ...program.buildParams(), ...place } as ParamsOf<Name>, { signal })
        : undefined,
    differences: (params: ParamsOf<"compare">, signal: AbortSignal) => call("compare", params, { signal }),
    elements,
    corrections,
    async envelope(
      { runId, name }: RunBuffer,
      region: Omit<ParamsOf<"envelope">, "runId" | "buffer">,
      signal: AbortSignal,
    ) {
      const { bytes } = await call("envelope", { runId, buffer: name, ...region }, { signal });
      return new Float64Array(bytes.slice().buffer);
    },
  };
}
