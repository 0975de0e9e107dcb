import { type Probe, VERBS } from "../probe.ts";
import type { WatchedProgram } from "../program.ts";
import { FLAGS } from "../record.ts";

const RUNTIME = `
CLW int clw_aligned(CLW_STATE, CLW_OBJECT object, ulong at, ulong alignment, uint site) {
  return !(at & (alignment - 1)) || clw_diverted(clw, site, ${FLAGS.wild}, object->id, at - object->base, 0, 0);
}`;

/** An access at an address that is no multiple of its type's size, which some devices forgive and others crash on. */
export const alignment = (program: WatchedProgram): Probe => ({
  runtime: () => RUNTIME,

  guard({ node, mode, at, object, variable, alignment: needed = 1 }) {
    if (variable || needed === 1) return undefined;
    const site = program.site({
      check: "alignment",
      node,
      explain: ([id, offset], { item, objectName }) => ({
        message: `misaligned: byte ${offset} of ${objectName(Number(id))} ${VERBS[mode]} by ${item()}, as a type whose address must be a multiple of ${needed}`,
        hint: node.kind === "CallExpr" ? undefined : "vload and vstore need only the alignment of one component.",
      }),
    });
    return `clw_aligned(clw, &${object}, (ulong)${at}, ${needed}, ${site})`;
  },
});
