import { ClplayError, type CodeLaunch, type Diagnostic, isErrorOf, limits } from "@clplay/protocol";
import { lineFinder } from "@clplay/source/diagnostics";
import { type FindLine, type Listing, spillsOf } from "@clplay/source/machine-code";
import type { PreparedProgram } from "../build/prepared-program.ts";
import type { Engine } from "../engine.ts";
import type { Project } from "../project/includes.ts";
import { ToolRunner } from "./run-tool.ts";
import type { Compilation } from "./view.ts";

/** What machine code is wanted of. */
export interface Subject {
  project: Project;
  /** The id of a device or of a compile-only target. A binary needs none. */
  device: string;
  /** They give PoCL's code, and the occupancy, a local size. */
  launches?: CodeLaunch[];
}

export interface CodeOptions {
  /** Nothing means all, and an empty name the first. */
  kernel?: string;
  timeoutSeconds?: number;
  signal?: AbortSignal;
}

/** A subject after its compiler. One that did not build has only diagnostics. */
export interface Compiled {
  target: string;
  diagnostics: Diagnostic[];
  compilation?: Compilation;
  program?: PreparedProgram;
  /** Other kernels than the wanted one may have been left out. */
  isPartial?: boolean;
}

export const isWanted = (wanted: string | undefined, name: string, at: number) =>
  wanted === undefined || (wanted === "" ? at === 0 : name === wanted);

export const noSuchKernel = (kernel: string, names: string[]) =>
  new ClplayError("notFound", `There is no kernel "${kernel}". The kernels are: ${names.join(", ")}.`);

export const toolsFor = ({ scheduler }: Engine, { isTrusted = false }: Project, options: CodeOptions) =>
  new ToolRunner({
    isTrusted,
    seconds: options.timeoutSeconds ?? limits.buildSeconds,
    cpuLoad: scheduler.cpuLoad,
    signal: options.signal,
  });

/** Whether it is the program's or a tool's fault, which a result tells of. A request that was given up throws. */
export const isFailure = (error: unknown): error is ClplayError =>
  error instanceof ClplayError && !isErrorOf(error, "cancelled", "stale");

/** Nothing says that a binary was built from the text beside it, so its code has no places. */
export function placesOf(program?: PreparedProgram): FindLine {
  if (!program) return () => undefined;
  const find = lineFinder(program.sources, true);
  const { toUserPlace } = program;
  if (!toUserPlace) return find;
  return (place) => {
    const generated = find(place);
    const { file, line }: Partial<Diagnostic> = generated
      ? toUserPlace({ severity: "note", message: "", ...generated })
      : {};
    return file === undefined || line === undefined ? undefined : { file, line };
  };
}

/** PTX has no spills of its own, so they are looked for in the last view. */
export async function spillsIn(
  { views }: Compilation,
  shown: Listing,
  find: FindLine,
  only?: string,
): Promise<Diagnostic[]> {
  if (!shown.kernels.some(({ spillBytes }) => spillBytes)) return [];
  const of = (listing: Listing) =>
    spillsOf({ ...listing, kernels: listing.kernels.filter(({ name }, at) => isWanted(only, name, at)) }, find);
  const nearest = await views
    .at(-1)
    ?.read()
    .catch((error) => (isFailure(error) ? undefined : Promise.reject(error)));
  const spills = of(nearest?.listing ?? shown);
  return spills.length > 0 ? spills : of(shown);
}
