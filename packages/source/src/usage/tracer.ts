// Goes once through a kernel and through each call of a helper, with sums of unknowns for values. It takes every branch.
import { builtinName } from "../tree/clang-input.ts";
import * as nodes from "../tree/nodes.ts";
import { argumentsOf, bare, calleeOf, childOf, type Node } from "../tree/nodes.ts";
import type { Tree } from "../tree/tree.ts";
import { innermost, isNamed, type Type } from "../tree/types.ts";
import { builtinValue } from "./built-ins.ts";
import { Notes } from "./notes.ts";
import { constant, constantIn, named, plus } from "./sums.ts";
import type { Usage } from "./usage.ts";
import { bytesOf, computed, counts, derived, moved, partOf, unknown, type Value } from "./values.ts";

/** Helpers that each call the next twice would take for ever. */
const MOST_STEPS = 100_000;
const ZERO = derived([]);

const pointeeBytes = (type: Type) => (type.kind === "pointer" ? bytesOf(type.to) : 1);
const lengthsOf = (type: Type): number[] => (type.kind === "array" ? [...lengthsOf(type.of), type.length ?? 1] : []);

class Tracer {
  readonly notes = new Notes();
  private readonly variables = new Map<Node, Value>();
  private readonly calls: { function: Node; results: Value[] }[] = [];
  private readonly switches: Value[] = [];
  private steps = 0;

  constructor(private readonly tree: Tree) {}

  call(definition: Node, args: Value[]): Value {
    if (this.steps > MOST_STEPS || this.calls.some((call) => call.function === definition)) return unknown(...args);
    for (const [at, argument] of args.entries()) this.variables.set(definition.children[at] ?? definition, argument);
    const results: Value[] = [];
    this.calls.push({ function: definition, results });
    this.value(childOf(definition, -1));
    this.calls.pop();
    return this.either(results);
  }

  /** Of several values that an expression can have, the one that says most. */
  private either(values: Value[]): Value {
    const chosen = values.length === 1 ? values[0] : values.find((value) => value.object || counts(value));
    return { ...(chosen ?? unknown()), from: unknown(...values).from };
  }

  private value(node: Node): Value {
    const { kind, children, castKind, variable } = node;
    this.steps++;
    if (/^(Integer|Floating|Character)Literal$|^ConstantExpr$/.test(kind) && node.value !== undefined)
      return derived(constant(Number(node.value)));
    if (variable) return this.variables.get(variable) ?? this.declare(variable);
    if (castKind === "ArrayToPointerDecay") return this.address(childOf(node));
    if (/(Cast|^Paren|^Constant)Expr$/.test(kind)) return this.value(childOf(node));
    if (kind === "VarDecl") return this.declare(node);
    if (/^(ArraySubscript|Member|ExtVectorElement)Expr$/.test(kind)) return this.read(node);
    if (nodes.isAssignment(node)) return this.write(childOf(node), this.value(childOf(node, 1)));
    if (nodes.isUpdate(node)) return this.update(node);
    if (kind === "UnaryOperator") return this.unary(node);
    if (kind === "BinaryOperator") return this.binary(node);
    if (kind === "ForStmt") return this.loop(node);
    if (kind === "SwitchStmt") this.switches.push(this.value(childOf(node)));
    if (kind === "CaseStmt") this.notes.test(node, this.switches.at(-1) ?? ZERO, this.value(childOf(node)), true);
    if (kind === "UnaryExprOrTypeTraitExpr") return unknown();

    const isBranch = kind === "IfStmt" || kind === "ConditionalOperator";
    const parts = children.map((child, at) => (isBranch && at === 0 ? this.condition(child) : this.value(child)));
    if (kind === "SwitchStmt") this.switches.pop();
    if (kind === "ReturnStmt") this.calls.at(-1)?.results.push(...parts);
    if (kind === "ConditionalOperator") return this.either([unknown(...parts), ...parts.slice(1)]);
    if (kind === "CompoundLiteralExpr") return parts[0] ?? unknown();
    if (kind !== "CallExpr") return kind.endsWith("Stmt") ? ZERO : { ...unknown(...parts), parts };
    const helper = this.tree.definitionOf(calleeOf(node));
    const args = parts.slice(-argumentsOf(node).length || parts.length);
    return helper
      ? this.call(this.tree.nodeOf(helper), args)
      : builtinValue(this.notes, node, builtinName(calleeOf(node)?.name ?? ""), args);
  }

  private declare(variable: Node): Value {
    const { type, children } = variable;
    const { usage } = this.notes;
    usage.usesGroups ||= type.space === "local";
    if (type.space === "local" && type.kind === "array") usage.tile ??= lengthsOf(type);
    this.variables.set(variable, unknown());
    const value = children[0] ? this.value(children[0]) : unknown();
    this.variables.set(variable, value);
    return value;
  }

  private condition(node: Node): Value {
    const value = this.value(node);
    if (!/^([<>=!]=?|&&|\|\|)$/.test(bare(node).opcode ?? "")) this.notes.test(node, value, ZERO, true);
    return value;
  }

  private unary(node: Node): Value {
    const operand = childOf(node);
    if (node.opcode === "*") return this.read(node);
    if (node.opcode === "&") return this.address(operand);
    if (node.opcode === "!") return unknown(this.condition(operand));
    return computed(node.opcode ?? "", ZERO, this.value(operand));
  }

  private binary(node: Node): Value {
    const { opcode = "" } = node;
    const [left, right] = [childOf(node), childOf(node, 1)];
    if (opcode === "&&" || opcode === "||") return unknown(this.condition(left), this.condition(right));
    const [a, b] = [this.value(left), this.value(right)];
    if (/^([<>]=?|[=!]=|&)$/.test(opcode)) this.notes.test(node, a, b, !/[<>]/.test(opcode));
    if (/^[<>]=?$/.test(opcode)) {
      this.notes.bound(a, b, opcode === "<=" || opcode === ">");
      this.notes.bound(b, a, opcode === ">=" || opcode === "<");
    }
    return right.type.kind === "pointer"
      ? this.operate(opcode, node.type, b, a)
      : this.operate(opcode, node.type, a, b);
  }

  private operate(opcode: string, type: Type, a: Value, b: Value): Value {
    if (type.kind === "pointer" && opcode !== ",") return moved(a, computed(opcode, ZERO, b), pointeeBytes(type));
    if (opcode === "/" || opcode === "%") this.notes.division(a, b);
    if (opcode === "%") return this.notes.counter(b.sum, a, b);
    const isMask = opcode === "&" && constantIn(b.sum) !== undefined;
    return isMask ? this.notes.counter(plus(b.sum, constant(1)), a) : computed(opcode, a, b);
  }

  private update(node: Node): Value {
    const [target, by] = node.children as [Node, Node?];
    const opcode = by ? (node.opcode ?? "").slice(0, -1) : (node.opcode ?? "").slice(1);
    const before = this.value(target);
    const after = this.operate(opcode, target.type, before, by ? this.value(by) : derived(constant(1)));
    this.write(target, after);
    return node.isPostfix ? before : after;
  }

  /** A variable that a loop steps is a counter, which the loop's condition bounds. */
  private loop(node: Node): Value {
    const [start, , condition, step, body] = node.children as [Node, Node, Node, Node, Node];
    this.value(start);
    this.condition(condition);
    for (const change of nodes.nodesIn(step).filter((part) => nodes.isUpdate(part) || nodes.isAssignment(part))) {
      const { variable, type } = bare(childOf(change));
      if (!variable || type.kind !== "number") continue;
      const first = this.value(childOf(change));
      const counter = this.notes.counter(undefined, first);
      const goesUp = change.opcode === "++" || change.opcode === "+=";
      const isWindow = first.sum.some(({ factor }) => factor < 0);
      this.variables.set(variable, goesUp && !isWindow ? counter : unknown(first));
    }
    this.condition(condition);
    return this.value(body);
  }

  /** The pointer to an lvalue. It has no object where that is a variable, or a part of a struct. */
  private address(node: Node): Value {
    const { kind, children, opcode } = node;
    if (kind === "ParenExpr") return this.address(childOf(node));
    if (kind === "UnaryOperator" && opcode === "*") return this.value(childOf(node));
    const base = children.find(({ type }) => type.kind === "pointer");
    const other = children.find((child) => child !== base);
    if (kind !== "ArraySubscriptExpr" || !base || !other) return unknown(this.value(node));
    const [pointer, index] = [this.value(base), this.value(other)];
    const array = bare(base);
    if (array.type.kind === "array" && array.type.length) {
      const name = nodes.nodesIn(array).find((part) => part.name)?.name ?? "";
      this.notes.subscript(node, name, { length: array.type.length, isLocal: array.type.space === "local" }, index);
    }
    return moved(pointer, index, bytesOf(node.type));
  }

  private isInMemory({ kind, opcode, children }: Node): boolean {
    const isIndexed = kind === "ArraySubscriptExpr" && children.some(({ type }) => type.kind === "pointer");
    return isIndexed || (kind === "UnaryOperator" && opcode === "*");
  }

  private read(node: Node): Value {
    if (this.isInMemory(node)) return this.notes.access(node, this.address(node), "read");
    const base = childOf(node);
    const part = /\w+$/.exec(this.tree.sourceOf(node))?.[0] ?? "";
    const whole = this.value(base);
    if (base.type.kind !== "pointer") return partOf(whole, part);
    const element = this.notes.access(node, whole, "read");
    const isFirst = whole.object && whole.sum.length === 0;
    return isFirst ? derived(named(`${whole.object?.name}.${part}`), element) : element;
  }

  private write(target: Node, value: Value): Value {
    const node = nodes.withoutParentheses(target);
    const { variable, children } = node;
    const [base] = children;
    if (variable) {
      const before = this.variables.get(variable) ?? ZERO;
      // `if (x < 0) x = 0` must not wipe out what is known of x.
      const isClamp = counts(before) && !counts(value) && !value.object;
      this.variables.set(variable, { ...(isClamp ? before : value), from: unknown(before, value).from });
    } else if (this.isInMemory(node)) this.notes.access(node, this.address(node), "write");
    else if (base?.type.kind === "pointer") this.notes.access(node, this.value(base), "write");
    else if (base) this.write(base, unknown(value));
    return value;
  }
}

function argumentFor({ name = "", type }: Node): Value {
  if (type.kind !== "pointer" && !isNamed(type, /^image/)) return { sum: named(name), from: [name] };
  return { ...ZERO, object: { name, elementBytes: type.kind === "pointer" ? bytesOf(innermost(type.to)) : 1 } };
}

export function usageInTree(kernel: string, tree: Tree): Usage | undefined {
  const declaration = tree.functions.find(({ name, isDefinition }) => name === kernel && isDefinition);
  if (!declaration) return undefined;
  const node = tree.nodeOf(declaration);
  const tracer = new Tracer(tree);
  tracer.call(node, node.children.slice(0, -1).map(argumentFor));
  return tracer.notes.usage;
}
