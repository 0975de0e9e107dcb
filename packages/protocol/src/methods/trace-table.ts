// What the numbers in a trace's record stand for. Indices lead into the table's own lists.
import type { Diagnostic } from "../diagnostic.ts";
import type { ScalarName } from "./layout.ts";

export type TracePlace = Pick<Diagnostic, "file" | "line" | "column" | "endColumn">;

/** A type, as far as a value of it can be shown. A union is a struct whose fields overlap. */
export type Shape = { size: number } & (
  | { kind: "number"; scalar: ScalarName }
  | { kind: "bool" | "pointer" | "opaque" }
  | { kind: "vector" | "array"; of: Shape; length: number }
  | { kind: "struct"; fields: { name: string; offset: number; shape: Shape }[] }
);

/** These are shown. A `result` is a helper's or an atomic's, a `fault` a division by zero, and `unset` a read of a variable with no value. */
export const traceEventKinds = ["set", "load", "store", "branch", "result", "return", "fault", "unset"] as const;

/** A place that notes something. Each scalar of its value has a slot, and a site with no value has one. */
export interface TraceSite extends TracePlace {
  kind: (typeof traceEventKinds)[number] | "address" | "call" | "loop" | "lap" | "mark";
  slot: number;
  statement: number;
  /** As the source has it. */
  name: string;
  shape?: Shape;
  variable?: number;
  /** The site that tells where it accesses, or the call that it is the result of. */
  after?: number;
  /** For an address: the bytes that are accessed, and the components among them of a vector. */
  span?: number;
  lanes?: number[];
  callee?: number;
  /** For an access: whether it can be to a private variable. */
  isPrivate?: boolean;
  /** For a branch: whether it is the whole condition of a statement. */
  isWhole?: boolean;
}

/** Offsets in the preprocessed text. */
interface Extent {
  function: number;
  start: number;
  end: number;
}

/** What one step does: a simple statement, a condition, a part of a `for`, or the entry to a function. */
export interface TraceStatement extends TracePlace, Extent {
  /** All lines that it has text on. */
  lines: number[];
  /** Those around it, the outermost first. */
  loops: number[];
}

export interface TraceLoop extends TracePlace, Extent {
  entry: number;
  lap: number;
  /** The site of a condition that comes before the body. */
  test?: number;
}

/** Its extent is where it is in sight. */
export interface TraceVariable extends Extent {
  name: string;
  type: string;
  shape: Shape;
  isPrivate: boolean;
}

/** What a pointer can point into: a variable, or a kernel's argument whose elements have that shape. */
export interface TraceObject {
  name: string;
  shape?: Shape;
  isArgument?: boolean;
  variable?: number;
}

export interface TraceTable {
  functions: string[];
  statements: TraceStatement[];
  loops: TraceLoop[];
  sites: TraceSite[];
  variables: TraceVariable[];
  objects: TraceObject[];
  slots: number;
}
