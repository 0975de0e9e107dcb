import type { Shape } from "@clplay/protocol";
import { leavesOf } from "../../trace/shapes.ts";
import { hasName, innermost, spell, type Type } from "../../tree/types.ts";
import type { Editor } from "../probe.ts";
import type { WatchedProgram } from "../program.ts";
import { spaceCode } from "../runtime.ts";
import type { TableBuilder } from "./table.ts";

const BITS: Record<string, string> = { half: "as_ushort", float: "as_uint", double: "as_ulong" };

export const whenTraced = (calls: string[]) => `(CLW_TRACES ? (${calls.join(", ")}) : 0)`;

const hasFixedField = (type: Type): boolean =>
  type.kind === "record" &&
  (type.record?.fields ?? []).some((field) => field.type.isConst || hasFixedField(innermost(field.type)));

/** Writes the OpenCL C that notes values, within one function. */
export class NoteWriter {
  constructor(
    private readonly program: WatchedProgram,
    private readonly table: TableBuilder,
    private readonly editor: Editor,
  ) {}

  /** The shape of a value that a variable at the function's start can hold. */
  heldShape(type: Type): Shape | undefined {
    const shape = this.table.shapeOf(type);
    const named = innermost(type.kind === "pointer" ? type.to : type);
    const isInSight = hasName(type) && !(named.kind === "record" && named.record?.isLocal);
    const canHold = shape.kind === "number" || (isInSight && !hasFixedField(type));
    return canHold && shape.kind !== "opaque" && shape.kind !== "array" ? shape : undefined;
  }

  /** A variable for such a value. An enum may have no name. */
  temporary(type: Type): string {
    return this.editor.temporary(type.kind === "other" && type.name !== "bool" ? "int" : spell(type));
  }

  /** Notes a value that can be read again. `object` is that of a pointer, and `flags` go into the first tag. */
  noted(site: number, value = "", { object, flags }: { object?: string; flags?: string } = {}): string {
    const { slot = 0, shape } = this.table.sites[site] ?? {};
    const calls = leavesOf(shape).map(({ path, shape: leaf }, at) => {
      const [tag, part] = [at === 0 && flags ? `${slot} | ${flags}` : slot + at, `(${value})${path}`];
      if (leaf.kind === "pointer")
        return `clw_note_pointer(clw, ${tag}, ${object ?? this.found(part)}, (ulong)${part})`;
      return `CLW_NOTE(${tag}, ${(leaf.kind === "number" && BITS[leaf.scalar]) || "(ulong)"}(${part}))`;
    });
    return whenTraced(calls.length > 0 ? calls : [`CLW_NOTE(${slot} | ${flags ?? 0}, 0)`]);
  }

  /** Evaluates an expression once, notes it, and has its value. */
  holding(site: number, text: string, type: Type, options?: Parameters<NoteWriter["noted"]>[2]): string {
    if (!this.table.sites[site]?.shape) return `(${this.noted(site)}, ${text})`;
    const held = this.temporary(type);
    return `(${held} = (${text}), ${this.noted(site, held, options)}, ${held})`;
  }

  /** A pointer that lies in memory has lost its object. One into a buffer is found by its address. */
  private found(pointer: string): string {
    this.program.losesPointers = true;
    this.program.define(
      "clw_around",
      `CLW clw_object clw_around(CLW_STATE, ulong at) {
        for (uint index = 0; index < clw->object_count; index++)
          if (clw->objects[index].space == ${spaceCode("global")} && at - clw->objects[index].base < clw->objects[index].size) return clw->objects[index];
        return CLW_LOST; }`,
    );
    return `clw_around(clw, (ulong)${pointer})`;
  }
}
