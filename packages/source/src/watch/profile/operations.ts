import { argumentsOf, childOf, isConstant, isUpdate, type Node } from "../../tree/nodes.ts";
import { bytesOfNumber, isFloating, type Type } from "../../tree/types.ts";
import type { WatchedProgram } from "../program.ts";

/** What one evaluation of a node does, apart from its operands. */
export interface Operation {
  flops?: number;
  doubleFlops?: number;
  /** Results of the other math functions. */
  functions?: number;
  /** Those flops and results that are `double` only because a literal is. */
  promoted?: number;
  imageBytesRead?: number;
  imageBytesWritten?: number;
}

const FUSED = /^(mad|fma)$/;
/** Built-ins that give a floating-point value and compute none. */
const MOVES =
  /^(as_|convert_|vload|shuffle|select$|bitselect$|nan$|read_image|atom|(sub|work)_group|intel_sub_group|__builtin_)/;

const widthOf = (type: Type) => (type.kind === "number" ? type.width : 1);
const isDouble = (type: Type) => type.kind === "number" && type.scalar === "double";
const bytesOf = (type: Type) => (type.kind === "number" ? bytesOfNumber(type) : 0);

const isArithmetic = (node: Node) =>
  (node.kind === "BinaryOperator" || isUpdate(node)) &&
  /^([-+*/])(=|\1)?$/.test(node.opcode ?? "") &&
  isFloating(node.computesIn ?? node.type);

const isMath = (node: Node, program: WatchedProgram) => {
  const name = program.builtinOf(node);
  return name !== "" && isFloating(node.type) && !MOVES.test(name);
};

/** The operands that hand their type on to a node. */
function operandsOf(node: Node, program: WatchedProgram): Node[] {
  if (isMath(node, program)) return argumentsOf(node);
  if (node.kind === "ConditionalOperator") return node.children.slice(1);
  const isPassing =
    node.kind === "ParenExpr" ||
    (node.kind === "ImplicitCastExpr" && node.castKind !== "LValueToRValue") ||
    (node.kind === "UnaryOperator" && /^[-+]$/.test(node.opcode ?? ""));
  return isPassing || isArithmetic(node) ? node.children : [];
}

/** Whether it computes in `double`, though all doubles that go into it are literals and none comes out. */
function isPromoted(node: Node, program: WatchedProgram): boolean {
  const computesInDouble = (part: Node) => isDouble(part.computesIn ?? part.type);
  const doublesIn = (part: Node): Node[] => {
    const operands = operandsOf(part, program);
    return operands.length > 0 ? operands.filter(computesInDouble).flatMap(doublesIn) : [part];
  };
  let top = node;
  while (top.parent && computesInDouble(top.parent) && operandsOf(top.parent, program).includes(top)) top = top.parent;
  const doubles = doublesIn(top);
  const staysDouble =
    isDouble(top.type) && (!top.parent || isDouble(top.parent.type) || top.parent.kind.endsWith("Stmt"));
  return !staysDouble && doubles.length > 0 && doubles.every(({ kind }) => kind === "FloatingLiteral");
}

/** Nothing for what the compiler's front end works out. */
export function operationOf(node: Node, program: WatchedProgram): Operation | undefined {
  const name = program.builtinOf(node);
  if (name.startsWith("read_image")) return { imageBytesRead: bytesOf(node.type) };
  if (name.startsWith("write_image")) return { imageBytesWritten: bytesOf(childOf(node, -1).type) };
  if (!(isArithmetic(node) || isMath(node, program)) || isConstant(node)) return undefined;
  const type = node.computesIn ?? node.type;
  const count = widthOf(type) * (FUSED.test(name) ? 2 : 1);
  const promoted = isDouble(type) && isPromoted(node, program) ? count : 0;
  if (name !== "" && !FUSED.test(name)) return { functions: count, promoted };
  return { flops: count, doubleFlops: isDouble(type) ? count : 0, promoted };
}

/** A guess at the instructions that a node takes, to tell much work from little. */
export function weightOf(node: Node, program: WatchedProgram): number {
  if (isMath(node, program)) return widthOf(node.type) * (FUSED.test(program.builtinOf(node)) ? 1 : 8);
  const isWork = /Operator$|^ArraySubscriptExpr$/.test(node.kind) && node.opcode !== "=" && !isConstant(node);
  return isWork ? widthOf(node.type) : 0;
}
