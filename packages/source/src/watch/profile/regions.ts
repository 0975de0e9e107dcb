import { bodyOfLoop, childOf, isConstant, isLoop, type Node, nodesIn } from "../../tree/nodes.ts";
import type { WatchedProgram } from "../program.ts";

/** Code that a work-item goes through whole, each time that it enters. */
export interface Region {
  /** A statement, or a part of an expression or of a loop's head. */
  first: Node;
  /** For an operand that is not always evaluated: the condition before it, and the outcome that leads here. */
  gate?: { condition: Node; outcome: boolean };
  /** All that is evaluated in it, once for each entry. */
  nodes: Node[];
}

const LABELLED = /^(Case|Default|Label)Stmt$/;
const breaksFlow = ({ kind }: Node) => /^(Return|Break|Continue|Goto)Stmt$/.test(kind) || LABELLED.test(kind);
/** Their operands are not evaluated, or by the compiler. */
const isInert = ({ kind }: Node) => kind === "" || kind === "UnaryExprOrTypeTraitExpr" || kind === "ConstantExpr";

/** On vectors, `?:`, `&&` and `||` evaluate all their operands. */
export const isScalar = ({ type }: Node) => type.kind !== "number" || type.width === 1;

export function conditionOf(node: Node): Node | undefined {
  const condition = node.children[node.kind === "ForStmt" ? 2 : node.kind === "DoStmt" ? 1 : 0];
  return condition?.kind ? condition : undefined;
}

/** The outcomes of its first operand on which each later one is evaluated, if that is not always. */
function outcomesOf(node: Node): boolean[] | undefined {
  const isLazy = node.kind === "ConditionalOperator" || node.opcode === "&&" || node.opcode === "||";
  if (!isLazy || !isScalar(node.opcode ? node : childOf(node))) return undefined;
  return node.opcode ? [node.opcode === "&&"] : [true, false];
}

function regionsIn(definition: Node): Region[] {
  const regions: Region[] = [];
  function open(first: Node, gate?: Region["gate"]): Region {
    const region = { first, gate, nodes: [] };
    regions.push(region);
    return region;
  }

  function expression(node: Node, region: Region): void {
    if (isInert(node) || isConstant(node) || (node.kind === "VarDecl" && node.type.space === "constant")) return;
    region.nodes.push(node);
    const outcomes = outcomesOf(node);
    if (node.kind === "StmtExpr") statement(childOf(node), region);
    else
      for (const [at, child] of node.children.entries()) {
        if (outcomes && at > 0)
          expression(child, open(child, { condition: childOf(node), outcome: outcomes[at - 1] === true }));
        else expression(child, node.kind === "BinaryConditionalOperator" && at > 0 ? open(child) : region);
      }
  }

  function loop(node: Node, region: Region): void {
    const [initial, , , increment] = node.kind === "ForStmt" ? node.children : [];
    if (initial) expression(initial, region);
    for (const part of [conditionOf(node), increment]) if (part?.kind) expression(part, open(part));
    statement(bodyOfLoop(node));
  }

  /** Gives the region that what follows belongs to, unless that is entered more or less often. */
  function statement(node: Node, before?: Region): Region | undefined {
    const { kind, children } = node;
    if (kind === "CompoundStmt" && children.length > 0)
      return children.reduce<Region | undefined>((last, child) => statement(child, last), before);
    if (LABELLED.test(kind)) return statement(childOf(node, -1));
    const region = before ?? open(node);
    const own = kind === "AttributedStmt" ? childOf(node, -1) : node;
    if (own.kind === "IfStmt" || own.kind === "SwitchStmt" || isLoop(own)) {
      region.nodes.push(own);
      if (isLoop(own)) loop(own, region);
      else {
        expression(childOf(own), region);
        for (const branch of own.children.slice(1)) statement(branch);
      }
    } else expression(own, region);
    return nodesIn(node).some(breaksFlow) ? undefined : region;
  }

  statement(childOf(definition, -1));
  return regions;
}

export const regionsOf = ({ reached, tree }: WatchedProgram) =>
  [...reached].flatMap((declaration) => regionsIn(tree.nodeOf(declaration)));
