import type { Type } from "./types.ts";

/** A node of clang's tree. `start` and `end` are offsets into the preprocessed text, and a statement includes its `;`. */
export interface Node {
  /** clang's name for it; `ExprStmt` for an expression that is a statement, and empty for a part left out of a `for`. */
  kind: string;
  id: string;
  start: number;
  end: number;
  type: Type;
  children: Node[];
  parent?: Node;
  name?: string;
  opcode?: string;
  castKind?: string;
  /** A literal's value. */
  value?: string | number;
  isArrow?: boolean;
  isPostfix?: boolean;
  isStatic?: boolean;
  /** For a name: the id of its declaration, and that declaration where it is a variable's. */
  declarationId?: string;
  variable?: Node;
  /** For a member: whether it is its struct's last, and whether it may lie at any address. */
  field?: { isLast: boolean; isPacked: boolean };
  /** For a compound assignment: the type in which it computes. */
  computesIn?: Type;
}

export function childOf(node: Node, at = 0): Node {
  const child = node.children.at(at);
  if (!child) throw new Error(`A ${node.kind} has no child ${at}.`);
  return child;
}

/** The node and all below it, parents first. */
export function nodesIn(root: Node): Node[] {
  const nodes = [root];
  for (const node of nodes) for (const child of node.children) nodes.push(child);
  return nodes;
}

export function* ancestorsOf(node: Node): Generator<Node> {
  for (let above = node.parent; above; above = above.parent) yield above;
}

export const withoutParentheses = (node: Node): Node =>
  node.kind === "ParenExpr" ? withoutParentheses(childOf(node)) : node;

/** What the user wrote there, without what clang has put around it. */
export const bare = (node: Node): Node =>
  node.kind === "ParenExpr" || node.kind === "ImplicitCastExpr" ? bare(childOf(node)) : node;

export const isLoop = ({ kind }: Node) => kind === "ForStmt" || kind === "WhileStmt" || kind === "DoStmt";
export const isAssignment = ({ kind, opcode }: Node) => kind === "BinaryOperator" && opcode === "=";
export const isStep = ({ kind, opcode }: Node) => kind === "UnaryOperator" && (opcode === "++" || opcode === "--");
/** Whether it reads its first operand and then writes it. */
export const isUpdate = (node: Node) => node.kind === "CompoundAssignOperator" || isStep(node);

export const calleeOf = (node: Node) => (node.kind === "CallExpr" ? bare(childOf(node)) : undefined);
export const argumentsOf = (call: Node) => call.children.slice(1);
export const bodyOfLoop = (loop: Node) => childOf(loop, loop.kind === "DoStmt" ? 0 : -1);

export const isResultUsed = ({ parent }: Node): boolean =>
  parent?.kind === "ParenExpr" ? isResultUsed(parent) : parent?.kind !== "ExprStmt" && parent?.castKind !== "ToVoid";

/** Whether the compiler can work it out, so that it may be an array's length. */
export function isConstant(node: Node): boolean {
  const { kind, variable, children } = node;
  if (kind === "UnaryExprOrTypeTraitExpr" || kind.endsWith("Literal")) return true;
  if (kind === "DeclRefExpr") {
    if (!variable) return node.type.kind === "number";
    const isFixed = variable.type.isConst || variable.type.space === "constant";
    const [initial] = variable.children;
    return (
      isFixed &&
      initial !== undefined &&
      (node.start < initial.start || node.start >= initial.end) &&
      isConstant(initial)
    );
  }
  const isPure = /^(Paren|ImplicitCast|CStyleCast|Constant)Expr$|^(Unary|Binary|Conditional)Operator$/.test(kind);
  return isPure && children.every(isConstant);
}
