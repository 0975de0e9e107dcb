import type { Diagnostic } from "@clplay/protocol";
import type { Node } from "../tree/nodes.ts";
import type { Space, Type } from "../tree/types.ts";
import type { Fault } from "./record.ts";

export const watchChecks = ["bounds", "alignment", "races", "uninitialised", "divergence", "arithmetic"] as const;
export type WatchCheck = (typeof watchChecks)[number];

/** `update` reads and then writes. An `exchange` is an atomic that code may build a lock or another atomic from. */
export type Mode = "read" | "write" | "update" | "atomic" | "exchange" | "atomicRead" | "atomicWrite";

export const isRead = (mode: Mode) => mode === "read" || mode === "atomicRead";

/** One access to memory. Its strings are expressions of OpenCL C with no side effects. */
export interface Access {
  /** What a finding marks. */
  node: Node;
  mode: Mode;
  /** The type of one element, which also gives the address space. */
  type: Type;
  /** A `char` pointer to the first byte. */
  at: string;
  bytes: string;
  /** The `clw_object` that the pointer came from. */
  object: string;
  /** The components of a vector that are accessed, where the source names them. */
  lanes?: number[];
  /** For `v[i]`: a variable that holds the index. */
  component?: string;
  /** What the address must be a multiple of, where that is known. */
  alignment?: number;
  /** A variable that holds what is written. */
  value?: string;
  /** The variable that it names, where no pointer is involved. It is then within bounds if its indices are. */
  variable?: Node;
}

/** What a site needs to put a fault into words. */
export interface Wording {
  /** Such as `work-item (0, 64)`; by default the one at fault. */
  item(item?: number): string;
  /** Such as `line 12`, with the file where that is another. */
  lineOf(node: Node): string;
  objectName(id: number): string;
}

export interface Explanation extends Pick<Diagnostic, "message" | "hint"> {
  severity?: "warning";
  /** The other place of a fault that has two. */
  related?: { node: Node; message: string };
}

/** An object's size and the size that it would need: in bytes, or in an image's pixels. Less than 1 is before its start. */
export interface Overrun {
  object: string;
  has: number[];
  needs: number[];
}

export interface Site {
  check: WatchCheck;
  node: Node;
  explain(details: Fault["details"], wording: Wording): Explanation;
  /** For an access outside what may be a kernel's parameter. */
  overrun?(fault: Fault): Overrun;
}

export interface Place {
  /** To be evaluated once, first. */
  steps: string[];
  text: string;
}

/** What a probe can do within the function that is being rewritten. */
export interface Editor {
  readonly function: Node;
  /** A node's text, rewritten. */
  text(node: Node): string;
  /** The same, with what its use adds: a pointer that is stored also hands on its object. */
  value(node: Node): string;
  /** Its own text around its children's values, or around what is given for them. */
  spliced(node: Node, children?: Iterable<[Node, string]>): string;
  /** Decides a node's text, or changes its value, before that is first asked for. A later wrapper goes around an earlier. */
  replace(node: Node, text: string): void;
  wrap(node: Node, wrapper: (value: string) => string): void;
  /** Adds to a node's own text, for all uses of it. */
  extend(node: Node, extension: (text: string) => string): void;
  /** What the probes put before a statement. */
  leadOf(statement: Node): string;
  /** Adds a qualifier to a declaration. */
  qualify(declaration: Node, qualifier: string): void;
  /** Declares a variable at the function's start. */
  temporary(type: string, initial?: string): string;
  readonly declarations: string[];
  /** The watched form of an lvalue. With `isReused`, its text can be evaluated more than once. */
  place(lvalue: Node, mode: Mode, options?: { value?: string; isReused?: boolean }): Place;
  /** The `clw_object` of a pointer or a sampler. It is set once the node has been evaluated. */
  objectOf(node: Node): string;
  /** Whether a pointer variable has its object beside it, as a helper's call has. */
  isFollowed(variable?: Node): boolean;
  objectBeside(node: Node): string;
}

export type Rule = (node: Node, editor: Editor) => string | undefined;

/** One kind of fault, or of fact, that a kernel reports. Hooks give OpenCL C, or nothing where they do not apply. */
export interface Probe {
  /** Takes over a node. */
  rule?: Rule;
  /** A statement to put before another. */
  lead?(statement: Node): string | undefined;
  /** A condition on an access. Where it fails, the access is turned to a safe place. */
  guard?(access: Access): string | undefined;
  /** An expression for an access that has passed the guards. */
  observe?(access: Access): string | undefined;
  /** Whether it observes a vector's neighbouring components as one access. */
  joinsComponents?: boolean;
  /** The index to use for an array or a vector of known length. */
  index?(subscript: Node, index: string, length: number, mode: Mode): string | undefined;
  /** For a variable: statements to put before it, and an expression that completes its `clw_object`. */
  declare?(variable: Node, editor: Editor): string | undefined;
  describe?(variable: Node, object: string): string | undefined;
  /** For a pointer that goes where it cannot be followed. */
  escape?(object: string, space: Space): string | undefined;
  /** Takes over an asynchronous copy, whose accesses have been observed. */
  copy?(call: (event: string) => string, event: string, editor: Pick<Editor, "temporary">): string;
  /** For a barrier that has been passed. */
  barrier?(flags: string): string;
  /** These are asked for last. `atStart` has statements for a kernel's first lines, which a barrier follows if the kernel has any. */
  runtime?(): string;
  fields?: string;
  /** How a kernel with barriers passes over a work-group that is not watched, in place of returning. */
  leaveOut?: string;
  atStart?(): string;
  /** Statements for a kernel's last lines, to which each `return` then leads. */
  atEnd?(): string;
  /** A parameter that every helper gains, and what a call gives for it. */
  parameter?: { declaration: string; argumentFor(call: Node): string };
}

export const sequence = (steps: (string | undefined)[], value: string) =>
  steps.some(Boolean) ? `(${[...steps.filter(Boolean), value].join(", ")})` : value;

export const VERBS: Record<Mode, string> = {
  read: "read",
  write: "written",
  update: "updated",
  atomic: "updated",
  exchange: "updated",
  atomicRead: "read",
  atomicWrite: "written",
};

export const counted = (count: number | bigint, noun: string) =>
  `${count.toLocaleString("en")} ${noun}${Number(count) === 1 ? "" : "s"}`;
