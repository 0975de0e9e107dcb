import type { Shape, TraceLoop, TracePlace, TraceSite, TraceStatement, TraceTable } from "@clplay/protocol";
import { MOST_OBJECTS, SLOT_BITS } from "../../trace/notes.ts";
import { leavesOf, shapeOf } from "../../trace/shapes.ts";
import { ancestorsOf, type Node } from "../../tree/nodes.ts";
import { hasName, isNamed, spell, type Type, Unsupported } from "../../tree/types.ts";
import type { Range } from "../blocks.ts";
import type { WatchedProgram } from "../program.ts";

/** Leads from the preprocessed text to what the user wrote. */
export interface Places {
  placeOf(range: Range): TracePlace;
  linesOf(range: Range): TracePlace[];
}

const indexIn = <Item>(indices: Map<Item, number>, item: Item) =>
  indices.get(item) ?? indices.set(item, indices.size).size - 1;

/** Gathers a trace's table while the functions are rewritten. */
export class TableBuilder {
  slots = 0;
  readonly sites: (TraceSite & { range: Range })[] = [];
  readonly statements: Omit<TraceStatement, "lines">[] = [];
  readonly loops: TraceLoop[] = [];
  private readonly functions = new Map<Node, number>();
  private readonly variables = new Map<Node, number>();

  constructor(
    private readonly program: WatchedProgram,
    private readonly pointerBytes: number,
  ) {}

  functionOf = (definition: Node) => indexIn(this.functions, definition);
  variableOf = (declaration: Node) => indexIn(this.variables, declaration);
  shapeOf = (type: Type): Shape => shapeOf(type, this.pointerBytes);

  site(range: Range, facts: Omit<TraceSite, "slot" | "name"> & { name?: string }): number {
    const site = { ...facts, name: facts.name ?? this.program.quote(range), range, slot: this.slots };
    this.slots += Math.max(1, leavesOf(facts.shape).length);
    return this.sites.push(site) - 1;
  }

  slotOf = (site: number) => this.sites[site]?.slot ?? 0;

  finish({ placeOf, linesOf }: Places): TraceTable {
    const { objectNames, objectIds } = this.program;
    if (this.slots > 2 ** SLOT_BITS || objectNames.length > MOST_OBJECTS)
      throw new Unsupported("it has too many expressions or variables");
    const objects: TraceTable["objects"] = objectNames.map((name) => ({ name }));
    for (const [node, id] of objectIds) {
      const { name = "", type, kind, parent } = node;
      const isKernel = this.program.kernels.some((kernel) => this.program.tree.nodeOf(kernel) === parent);
      objects[id] =
        kind === "ParmVarDecl" && isKernel && type.kind === "pointer"
          ? { name, isArgument: true, shape: isNamed(type.to, /^void$/) ? undefined : this.shapeOf(type.to) }
          : { name, shape: this.shapeOf(type), variable: this.variables.get(node) };
    }
    return {
      slots: this.slots,
      objects,
      functions: [...this.functions.keys()].map(({ name = "" }) => name),
      sites: this.sites.map(({ range, ...site }) => ({ ...site, ...placeOf(range) })),
      loops: this.loops.map((loop) => ({ ...loop, ...placeOf({ start: loop.start, end: loop.start + 1 }) })),
      statements: this.statements.map((statement) => {
        const place = placeOf(statement);
        const lines = linesOf(statement).flatMap(({ file, line }) => (file === place.file && line) || []);
        // After a macro's call of several lines, clang prints the rest of its last line on its first.
        return { ...statement, ...place, lines: place.line && !lines.includes(place.line) ? [place.line] : lines };
      }),
      variables: [...this.variables.keys()].map((node) => {
        const above = [...ancestorsOf(node)];
        const { name = "", type, start } = node;
        return {
          name,
          type: hasName(type) ? spell(type, type.space !== "private").replace(/__private |__/g, "") : "struct",
          shape: this.shapeOf(type),
          isPrivate: type.space === "private",
          function: this.functionOf(above.at(-1) ?? node),
          start,
          end: above.find(({ kind }) => /^(CompoundStmt|ForStmt|FunctionDecl)$/.test(kind))?.end ?? start,
        };
      }),
    };
  }
}
