import { ClplayError, isErrorOf, type TraceTable } from "@clplay/protocol";
import { Tracing } from "@clplay/source/watch";
import { LRUCache } from "lru-cache";
import type { Engine } from "../engine.ts";
import type { Launchable } from "../run/launchable.ts";
import { kernelNamesOf, type RewrittenProgram, rewrittenProgram, whyNotRewritten } from "../run/watch/rewritten.ts";

export interface TracedProgram extends Pick<RewrittenProgram, "watched" | "layout"> {
  table: TraceTable;
  needsGroup: boolean;
  writesUnseen: boolean;
}

/** One program serves every work-item and every aim. */
const known = new LRUCache<string, TracedProgram>({ max: 8 });

async function rewritten(engine: Engine, built: Launchable, signal?: AbortSignal): Promise<TracedProgram> {
  let tracing!: Tracing;
  const probesFor = (program: RewrittenProgram["program"]) => {
    tracing = new Tracing(program, built.target.device.addressBits / 8);
    return tracing.probes;
  };
  const { watched, layout, map, toUserPlace } = await rewrittenProgram(engine, built, probesFor, { signal });
  const table = tracing.table.finish({
    placeOf: (range) => toUserPlace(map.placeOf(range)),
    linesOf: (range) => map.linesOf(range).map(toUserPlace),
  });
  return { watched, layout, table, needsGroup: tracing.needsGroup, writesUnseen: tracing.writesUnseen };
}

export async function tracedProgram(engine: Engine, built: Launchable, signal?: AbortSignal): Promise<TracedProgram> {
  const { job, file, toUserPlace } = built.program;
  const key = [job.key, ...new Set(kernelNamesOf(built))].join();
  try {
    // The same generated code can come from other lines.
    const program = (!toUserPlace && known.get(key)) || (await rewritten(engine, built, signal));
    known.set(key, program);
    return program;
  } catch (error) {
    if (isErrorOf(error, "cancelled")) throw error;
    throw new ClplayError("failed", `${file} cannot be traced: ${whyNotRewritten(error).replace(/\.?$/, ".")}`);
  }
}
