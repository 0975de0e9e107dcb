import type { Node } from "../../tree/nodes.ts";
import { type Block, blocksOf } from "../blocks.ts";
import type { Probe } from "../probe.ts";
import type { WatchedProgram } from "../program.ts";
import { MARK_STRIPES, marksWord, stripeBytes } from "../record.ts";

/** Which blocks are reached. Each sets a byte of the record, before its first statement that has room for that. */
export function coverage(program: WatchedProgram): Probe {
  const marks = new Map<Node, number>();
  // Where barriers are lined up, idle work-items go through the declarations and the statements that hold one.
  const hasRoom = (node: Node, block: Block) =>
    !program.isCollective(block.function) || (node.kind !== "DeclStmt" && !program.isCollective(node));
  for (const block of [...program.reached].flatMap((declaration) => blocksOf(program.tree.nodeOf(declaration)))) {
    const first = block.statements.find(({ node }) => hasRoom(node, block))?.node;
    program.blocks.set(block, first && marks.size);
    if (first) marks.set(first, marks.size);
  }
  program.marks = marks.size;
  return {
    fields: "__global uchar *marks;",
    atStart: () =>
      `clw->marks = (__global uchar *)(clw->record + ${marksWord(program.sites.length)}) + (get_group_id(0) + 7 * get_group_id(1)) % ${MARK_STRIPES} * ${stripeBytes(marks.size)};`,
    lead: (statement) => (marks.has(statement) ? `clw->marks[${marks.get(statement)}] = 1;` : undefined),
  };
}
