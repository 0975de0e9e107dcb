import { childAfter, childOfType, field, identifierOf, nameOf, type SyntaxNode, spellingOf } from "../syntax/node.ts";
import { Refusal } from "../syntax/refusal.ts";
import { isStatic, type Member, type Part } from "./declarations.ts";
import type { Folder } from "./folder.ts";
import { isData, membersIn, membersInScope, sharedSymbols } from "./members.ts";

interface Write {
  node: SyntaxNode;
  name: string;
  qualifier?: string;
  /** Whether it can change only the elements of an array. */
  ofElements: boolean;
  isLocal: boolean;
}

interface Surroundings {
  locals: Set<string>;
  outer?: Surroundings;
  /** Where an array that is passed on is likely to be filled. */
  fillsArrays?: boolean;
}

const SCOPES =
  /^(compilation_unit|block|switch_body|(for|foreach|local_function)_statement|(method|constructor)_declaration)$/;
const DECLARES = /^(variable_declarator|parameter|declaration_expression)$/;

function targetOf(node: SyntaxNode): SyntaxNode | undefined {
  if (node.type === "assignment_expression") return node.children[0];
  if (node.type === "argument" || node.type === "ref_expression") {
    return childAfter(node, "ref") ?? childAfter(node, "out");
  }
  const isStep = node.type.endsWith("fix_unary_expression") && (childOfType(node, "++") ?? childOfType(node, "--"));
  return isStep ? node.children.find((child) => child !== isStep) : undefined;
}

function describe(node: SyntaxNode | undefined, ofElements: boolean): Omit<Write, "isLocal">[] {
  switch (node?.type) {
    case "identifier":
      return [{ node, name: identifierOf(node), ofElements }];
    case "member_access_expression":
      return [{ node, name: nameOf(node), qualifier: spellingOf(node.children[0] ?? node), ofElements }];
    case "element_access_expression":
      return describe(node.children[0], true);
    case "parenthesized_expression":
    case "tuple_expression":
    case "argument":
      return node.children.flatMap((child) => describe(child, ofElements));
    default:
      return [];
  }
}

const found = new WeakMap<SyntaxNode, Write[]>();

function writesIn(root: SyntaxNode): Write[] {
  const known = found.get(root);
  if (known) return known;
  const writes: Write[] = [];
  const waiting: [SyntaxNode, Surroundings | undefined][] = [[root, undefined]];
  const declares = (around: Surroundings | undefined, name: string): boolean =>
    !!around && (around.locals.has(name) || declares(around.outer, name));
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const [node, outer] = next;
    const callsArray =
      node.type === "invocation_expression" && /^(System\.)?Array\./.test(node.source.text.slice(node.start));
    const fillsArrays = outer?.fillsArrays || callsArray || node.type === "constructor_declaration";
    const around = SCOPES.test(node.type) || callsArray ? { locals: new Set<string>(), outer, fillsArrays } : outer;
    if (DECLARES.test(node.type)) around?.locals.add(nameOf(node));
    const target = targetOf(node);
    for (const write of describe(target ?? (fillsArrays && node.type === "argument" ? node : undefined), !target)) {
      writes.push({ ...write, isLocal: !write.qualifier && declares(around, write.name) });
    }
    for (const child of node.children.toReversed()) {
      if (child.children.length > 0 && !/^(class|namespace)_declaration$/.test(child.type))
        waiting.push([child, around]);
    }
  }
  found.set(root, writes);
  return writes;
}

/** Whether anything in this code gives a new value to a variable of this name. */
export const reassigns = (code: SyntaxNode, name: string) =>
  writesIn(code).some((write) => write.name === name && !write.qualifier && !write.ofElements);

/** Where the code of the whole folder changes fields. A field that changes is no constant. */
class FieldWrites {
  /** By field, or by name when it is reached through an object of unknown class. */
  private readonly writes = new Map<Member | string, Write>();

  constructor(private readonly folder: Folder) {
    for (const part of folder.files.flatMap(({ parts }) => parts)) {
      for (const write of writesIn(field(part.node, "body") ?? part.node)) {
        const target = write.isLocal ? undefined : this.resolve(write, part);
        if (target && (this.writes.get(target)?.ofElements ?? true)) this.writes.set(target, write);
      }
    }
  }

  private resolve({ name, qualifier }: Write, from: Part): Member | string | undefined {
    const { folder } = this;
    try {
      if (!qualifier || qualifier === "this" || qualifier === "base") {
        return membersInScope(folder, name, from, isData)[0] ?? sharedSymbols(folder, name, isData)[0];
      }
      const type = folder.findType(qualifier, from);
      return typeof type === "string" ? name : membersIn(folder, folder.lineage(type), name, from, isData)[0];
    } catch (error) {
      // A class that is itself in error is reported where it is used.
      if (error instanceof Refusal) return undefined;
      throw error;
    }
  }

  of(member: Member, isArray: boolean): SyntaxNode | undefined {
    const write = this.writes.get(member) ?? (isStatic(member) ? undefined : this.writes.get(member.name));
    return write && (isArray || !write.ofElements) ? write.node : undefined;
  }
}

const byFolder = new WeakMap<Folder, FieldWrites>();

export function fieldWritesOf(folder: Folder): FieldWrites {
  const writes = byFolder.get(folder) ?? new FieldWrites(folder);
  byFolder.set(folder, writes);
  return writes;
}
