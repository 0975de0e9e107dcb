import type { ProgramJob } from "@clplay/jobs/program";
import { ClplayError, referenceWithin } from "@clplay/protocol";
import { flagsForDriver, isKnownFlag, optionsOf } from "@clplay/source/options";
import { type Place, type SourceMap, Unsupported } from "@clplay/source/tree";
import { type Rewritten, rewrite } from "@clplay/source/watch";
import { keyed } from "../../build/prepared-program.ts";
import type { Engine } from "../../engine.ts";
import { unlessAborted } from "../../promises.ts";
import type { Launchable } from "../launchable.ts";
import { parsedProgram } from "./parse.ts";

/** A program with probes in it, ready for the driver, and the way back to what the user wrote. */
export interface RewrittenProgram extends Rewritten {
  watched: ProgramJob;
  map: SourceMap;
  toUserPlace(place: Place): Place;
}

function programJobOf({ project, program }: Launchable, text: string): ProgramJob {
  const { device, file, job } = program;
  const options = optionsOf(project.document, device);
  const flags = [
    // With no optimisation, the probes would be many times as slow.
    ...options.flags.filter(
      (flag) =>
        (isKnownFlag(flag) || flag.startsWith("-cl-")) && !/^-(W|g$|O0|cl-opt-disable|cl-nv-maxrreg)/.test(flag),
    ),
    "-w",
    // Optimising and inlining make instructions that the simulator lacks.
    ...(device.type === "simulator" ? ["-cl-opt-disable", "-DCLW=CLW_STATIC"] : []),
    // With more registers, a work-group that the user's kernel has room for would be refused.
    ...(device.extensions.includes("cl_nv_compiler_options") ? ["-cl-nv-maxrregcount=64"] : []),
  ];
  const words = flagsForDriver({ ...options, flags }, device).join(" ");
  return {
    ...keyed(device, file, { code: { kind: "source", text }, options: words, files: [], links: [] }),
    isConfined: job.isConfined,
  };
}

export function kernelNamesOf({ project: { document }, kernels }: Launchable): string[] {
  const references = Object.values(document.buffers ?? {}).flatMap(({ expect }) => referenceWithin(expect) ?? []);
  const launches = document.launches?.length
    ? document.launches
    : kernels.slice(0, 1).map(({ name }) => ({ kernel: name }));
  return [...launches, ...references].map(({ kernel }) => kernel);
}

/** `prelude` has lines to put before it. */
export async function rewrittenProgram(
  engine: Engine,
  built: Launchable,
  probesFor: Parameters<typeof rewrite>[2],
  { signal, prelude = "" }: { signal?: AbortSignal; prelude?: string },
): Promise<RewrittenProgram> {
  const { program, target } = built;
  const { tree, map } = await unlessAborted(parsedProgram(engine, program, target), signal);
  const rewritten = rewrite(tree, kernelNamesOf(built), probesFor);
  function toUserPlace(place: Place): Place {
    const { file, line, column, endColumn } =
      program.toUserPlace?.({ severity: "note", message: "", ...place }) ?? place;
    return { file, line, column, endColumn };
  }
  return { ...rewritten, watched: programJobOf(built, prelude + rewritten.text), map, toUserPlace };
}

/** Completes "Not watched: …". */
export const whyNotRewritten = (error: unknown) =>
  error instanceof Unsupported || error instanceof ClplayError
    ? error.message
    : `the rewriter failed (${String(error)})`;
