import type { Node } from "../../tree/nodes.ts";
import type { Access } from "../probe.ts";
import { ASYNC_COPY, type WatchedProgram } from "../program.ts";

/** Whether it lies in an array, which may be a struct's field. */
const isInArray = ({ castKind, children: [base] }: Node): boolean =>
  castKind === "ArrayToPointerDecay" || (base !== undefined && isInArray(base));

/** Scalars that the compiler keeps in registers, or puts into the code, are no traffic. */
export const isTraffic = ({ node, variable, type }: Access) =>
  !variable || variable.type.kind === "array" || isInArray(node) || type.space === "local" || type.space === "global";

export const isCopy = ({ node }: Access, program: WatchedProgram) => ASYNC_COPY.test(program.builtinOf(node));
