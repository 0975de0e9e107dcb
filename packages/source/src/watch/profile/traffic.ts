import type { Access } from "../probe.ts";
import { ASYNC_COPY, type WatchedProgram } from "../program.ts";

/** Scalars that the compiler keeps in registers, or puts into the code, are no traffic. */
export const isTraffic = ({ variable, type }: Access) =>
  !variable || variable.type.kind === "array" || type.space === "local" || type.space === "global";

export const isCopy = ({ node }: Access, program: WatchedProgram) => ASYNC_COPY.test(program.builtinOf(node));
