import type { Diagnostic } from "@clplay/protocol";
import type { Member, Part } from "../model/declarations.ts";
import type { Definition, Folder } from "../model/folder.ts";
import type { Span, SyntaxNode } from "../syntax/node.ts";
import type { Refusal } from "../syntax/refusal.ts";
import type { Range, Type } from "../values/types.ts";
import type { Space, Value } from "../values/value.ts";
import type { Names } from "./names.ts";
import type { Line } from "./writer.ts";

/** One `.cl` file in the making. Whatever is used gets translated at its first use, and so precedes its users. */
export interface Program {
  folder: Folder;
  /** The kernel's class and its bases, which settle virtual calls. */
  lineage: Definition[];
  names: Names;
  errors: Diagnostic[];
  constantLines: Line[];
  functionLines: Line[];
  constants: Map<Member, Constant | "in progress" | Refusal>;
  /** By declaration, then by the address spaces of the pointers passed. */
  functions: Map<object, Map<string, Translated | "in progress">>;
  supportNames: Map<string, string>;
  enums: Map<Definition, Type>;
}

/** What a function or an initialiser does, itself or through those that it calls. */
export interface Usage {
  statics: Set<Member>;
  writesArrays?: boolean;
  asksWorkItem?: boolean;
}

export interface Constant {
  value: Value;
  usage: Usage;
  /** How many macros one use of it expands. */
  expansions: number;
}

export interface Translated {
  name: string;
  usage: Usage;
  /** The variables around a local function that it uses. They follow its own parameters. */
  captured: { outer: Variable; isReference?: boolean }[];
}

/** The function or initialiser being translated. */
export interface Unit {
  /** All the code that can see its variables. */
  code: SyntaxNode;
  /** Missing in an initialiser. */
  result?: Type;
  usage: Usage;
  expansions: number;
  /** The parameter that stands for each captured variable. */
  captures: Map<Variable, Variable>;
  temporaries: string[];
  /** Variables that the current statement declares in its arguments. */
  hoisted: string[];
}

export interface Variable {
  kind: "variable";
  written: string;
  name: string;
  type: Type;
  unit: Unit;
  /** Where an array's elements lie, or what a reference points to. */
  space?: Space;
  isReference?: boolean;
  /** What holds of it for good, if nothing assigns it again. */
  fixed?: Pick<Value, "range" | "known" | "isConstant" | "length">;
  /** Bounds of its first value. */
  initial?: Range;
  /** A kernel's bool argument. */
  isByte?: boolean;
}

export interface LocalFunction {
  kind: "function";
  node: SyntaxNode;
  comments: Span[];
  context: Context;
}

export interface Scope {
  outer?: Scope;
  /** A declaration that failed leaves its error, so that its uses add no others. */
  entries: Map<string, Variable | LocalFunction | { kind: "failed"; refusal: Refusal }>;
  /** Whether C has braces of its own for it. */
  isBlock: boolean;
}

export interface Context {
  program: Program;
  unit: Unit;
  scope: Scope;
  part: Part;
}

export function startUnit(program: Program, part: Part, code: SyntaxNode, result?: Type, outer?: Scope): Context {
  const unit = {
    code,
    result,
    usage: { statics: new Set<Member>() },
    expansions: 0,
    captures: new Map(),
    temporaries: [],
    hoisted: [],
  };
  return { program, part, unit, scope: { outer, entries: new Map(), isBlock: true } };
}

export const nested = (context: Context, isBlock: boolean): Context => ({
  ...context,
  scope: { outer: context.scope, entries: new Map(), isBlock },
});

export function findLocal({ scope: innermost }: Context, name: string) {
  for (let scope: Scope | undefined = innermost; scope; scope = scope.outer) {
    const entry = scope.entries.get(name);
    if (entry) return entry;
  }
  return undefined;
}

export function addUsage({ unit: { usage } }: Context, used: Usage): void {
  for (const member of used.statics) usage.statics.add(member);
  usage.writesArrays ||= used.writesArrays;
  usage.asksWorkItem ||= used.asksWorkItem;
}
