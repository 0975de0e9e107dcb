import type { Member, Part } from "../model/declarations.ts";
import { isPrivate } from "../model/members.ts";
import {
  childAfter,
  childOfType,
  childrenOfType,
  field,
  modifiersOf,
  nameOf,
  type SyntaxNode,
  spellingOf,
} from "../syntax/node.ts";
import { quote, required, unsupported } from "../syntax/refusal.ts";
import type { Type } from "../values/types.ts";
import type { Program } from "./context.ts";
import { findValueType } from "./type-names.ts";

export interface Parameter {
  name: string;
  /** Missing if it cannot be translated. */
  type?: Type;
  modifier?: string;
  fallback?: SyntaxNode;
}

export type DeclaredParameter = Parameter & { node: SyntaxNode };

export function parametersOf(declaration: SyntaxNode, part: Part, program: Program): DeclaredParameter[] {
  return childrenOfType(field(declaration, "parameters") ?? declaration, "parameter").map((node) => ({
    node,
    name: nameOf(node),
    type: findValueType(spellingOf(required(node, "type")), part, program),
    modifier: modifiersOf(node).find((modifier) => ["ref", "out", "in"].includes(modifier)),
    fallback: childAfter(node, "="),
  }));
}

/** The part of a method's signature that makes it generic, or lets it take any number of arguments. */
export const openEnded = (declaration: SyntaxNode) =>
  field(declaration, "type_parameters") ?? childOfType(field(declaration, "parameters") ?? declaration, "params");

export function requireClosed(declaration: SyntaxNode): void {
  const part = openEnded(declaration);
  if (part) unsupported(part, `${quote(part)} in the signature of \`${nameOf(declaration)}\``);
}

/** The code of a property that is computed. */
export function getterOf({ kind, node }: Member): SyntaxNode | undefined {
  if (kind !== "property") return undefined;
  const getter = field(node, "accessors")?.children.find((accessor) => nameOf(accessor) === "get");
  return childOfType(node, "arrow_expression_clause") ?? (getter && field(getter, "body"));
}

export function haveSameSignature(a: Member, b: Member, program: Program): boolean {
  const [first, second] = [parametersOf(a.node, a.part, program), parametersOf(b.node, b.part, program)];
  const isAlike = ({ type, modifier }: Parameter, at: number) =>
    type === second[at]?.type && modifier === second[at]?.modifier;
  return a.kind === b.kind && first.length === second.length && first.every(isAlike);
}

export const overrides = ({ modifiers }: Member) => modifiers.includes("override");

const isVirtual = ({ modifiers }: Member) => modifiers.some((word) => /^(virtual|abstract|override)$/.test(word));

/** The member that a virtual call reaches in the kernel's class. */
export function overrideOf(member: Member, program: Program): Member {
  const declaredAt = program.lineage.indexOf(program.folder.definitionOf(member.part));
  if (declaredAt < 0 || !isVirtual(member)) return member;
  let reached = member;
  for (const { members } of program.lineage.slice(0, declaredAt).reverse()) {
    const other = members
      .get(member.name)
      ?.find((other) => !isPrivate(other) && haveSameSignature(member, other, program));
    // One that hides it starts a chain of its own.
    if (other && !overrides(other)) break;
    reached = other ?? reached;
  }
  return reached;
}
