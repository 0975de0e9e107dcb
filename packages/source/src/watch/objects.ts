import { type Node, nodesIn } from "../tree/nodes.ts";
import { bytesOfNumber, hasName, innermost, isNamed, spell, type Type } from "../tree/types.ts";
import { LOST_OBJECT, NULL_OBJECT } from "./record.ts";
import { spaceCode } from "./runtime.ts";
import type { Scope } from "./scope.ts";

export const OBJECT_MACROS = `
#define CLW_NULL clw_describe(0, 0, ${NULL_OBJECT}, 1, 0, CLW_NO_SHADOW)
#define CLW_LOST clw_describe(0, ~0UL, ${LOST_OBJECT}, 1, 0, CLW_NO_SHADOW)`;

/** The size of one element of an array that an expression names. Findings count in those. */
export const elementSize = (expression: string, type: Type): string =>
  type.kind === "array" ? elementSize(`${expression}[0]`, type.of) : `sizeof(${expression})`;

/** The same for what a pointer points to. */
export const pointeeSize = (type: Type) =>
  isNamed(type, /^void$/) || !hasName(type) ? "1" : `sizeof(${spell(innermost(type))})`;

export const shadowName = (variable: Node) => `clw_shadow_${variable.start}_${variable.name}`;

/** Whether a variable has a place in its work-group's shadow. */
export const hasLocalShadow = ({ program }: Scope, { type }: Node) =>
  type.space === "local" && program.shadow.local > 0 && hasName(type);

/** A struct's padding is less than its fields, unless an attribute aligns it. */
function mostBytesOf(type: Type): number {
  if (type.kind === "array") return (type.length ?? 0) * mostBytesOf(type.of);
  if (type.kind !== "record") return type.kind === "number" ? bytesOfNumber(type) : 8;
  return (type.record?.fields ?? []).reduce((bytes, field) => bytes + 2 * mostBytesOf(field.type), 0);
}

/** What a kernel's local variables take in the shadow. Drivers leave out what they optimise away, and some report 0. */
export const mostLocalBytes = (kernel: Node) =>
  nodesIn(kernel)
    .filter(({ kind, type }) => kind === "VarDecl" && type.space === "local")
    .reduce((bytes, { type }) => bytes + Math.ceil(mostBytesOf(type) / 8) * 8, 0);

/** Steps that make `object` describe a variable. They can stand wherever the variable is in sight. */
export function describeVariable(scope: Scope, variable: Node, object: string): string[] {
  const { name = "", type } = variable;
  const id = scope.program.object(name, variable);
  const shadow = hasLocalShadow(scope, variable) ? shadowName(variable) : "CLW_NO_SHADOW";
  const facts = [`(ulong)&${name}`, `sizeof(${name})`, id, elementSize(name, type), spaceCode(type.space), shadow];
  return [
    `${object} = clw_describe(${facts.join(", ")})`,
    ...scope.probes.flatMap((probe) => probe.describe?.(variable, object) ?? []),
  ];
}

export const remembered = (object: string) => `CLW_REMEMBER(${object});`;

/** Objects are listed only for programs that must look some up by address. */
export const rememberingMacro = (isNeeded: boolean) =>
  `#define CLW_REMEMBER(object) ${isNeeded ? "clw->objects[clw->object_count++] = object" : ""}`;
