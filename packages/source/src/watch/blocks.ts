import { childOf, isLoop, type Node, nodesIn } from "../tree/nodes.ts";

export type Range = Pick<Node, "start" | "end">;

/** Statements that a work-item reaches all together or not at all. */
export interface Block {
  /** Of a branch or a loop, only the head. */
  statements: (Range & { node: Node })[];
  /** The text that decides whether it is reached from `parent`. */
  gate?: Range;
  parent?: Block;
  function: Node;
}

const isJump = ({ kind }: Node) => /^(Return|Break|Continue|Goto)Stmt$/.test(kind);

function branchesOf(node: Node): Node[] {
  if (node.kind === "IfStmt") return node.children.slice(1);
  return (isLoop(node) && node.kind !== "DoStmt") || node.kind === "SwitchStmt" ? [childOf(node, -1)] : [];
}

export function blocksOf(definition: Node): Block[] {
  const blocks: Block[] = [];
  function open(parent?: Block, gate?: Range): Block {
    const block = { statements: [], gate, parent, function: definition };
    blocks.push(block);
    return block;
  }
  /** Gives the block that what follows the statement belongs to. `outer` holds the `switch` around it. */
  function add(node: Node, block: Block, outer?: Block): Block {
    const { kind, start, children } = node;
    if (kind === "CompoundStmt") return children.reduce((last, child) => add(child, last, outer), block);
    if (kind === "DoStmt") return open(add(childOf(node), block, outer), node);
    if (/^(Case|Default|Label)Stmt$/.test(kind))
      return add(childOf(node, -1), open(outer ?? block, { start, end: childOf(node, -1).start }), outer);
    if (kind === "NullStmt") return block;
    const branches = branchesOf(kind === "AttributedStmt" ? childOf(node, -1) : node);
    const head = { start, end: branches[0]?.start ?? node.end };
    block.statements.push({ ...head, node });
    for (const branch of branches) add(branch, open(block, head), kind === "SwitchStmt" ? block : outer);
    return nodesIn(node).some(isJump) ? open(block, node) : block;
  }
  add(childOf(definition, -1), open());
  return blocks;
}
