import type { TraceSite } from "@clplay/protocol";
import type { Node } from "../../tree/nodes.ts";
import type { Access, Editor } from "../probe.ts";
import type { WatchedProgram } from "../program.ts";
import type { TableBuilder } from "./table.ts";
import type { NoteWriter } from "./writer.ts";

/** The accesses of an lvalue or a call whose addresses are noted. They become known as its text is made. */
export interface Addressed {
  statement: number;
  accesses: (Access & { site: number })[];
}

export interface FunctionTrace {
  program: WatchedProgram;
  table: TableBuilder;
  editor: Editor;
  writer: NoteWriter;
  addressed: Map<Node, Addressed>;
  /** For a scalar that is declared with no value: the flag that says that it still has none. */
  unset: Map<Node, string>;
  /** The texts of nodes that the probe takes over. */
  taken: Map<Node, () => string>;
}

/** Makes the sites of one statement. */
export class StatementSites {
  constructor(
    protected readonly within: FunctionTrace,
    protected readonly statement: number,
  ) {}

  site(node: Node, kind: TraceSite["kind"], facts: Partial<TraceSite> = {}): number {
    return this.within.table.site(node, { kind, statement: this.statement, ...facts });
  }

  protected accessesOf(node: Node): Addressed["accesses"] {
    const addressed = { statement: this.statement, accesses: [] };
    this.within.addressed.set(node, addressed);
    return addressed.accesses;
  }

  protected memory(node: Node, kind: "load" | "store" | "result", after?: number, type = node.type): number {
    const { table, writer } = this.within;
    const isPrivate = after === undefined || table.sites[after]?.isPrivate;
    return this.site(node, kind, { after, isPrivate, shape: writer.heldShape(type) });
  }
}
