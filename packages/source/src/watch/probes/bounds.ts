import { childOf } from "../../tree/nodes.ts";
import { counted, isRead, type Probe, VERBS } from "../probe.ts";
import type { WatchedProgram } from "../program.ts";
import { FLAGS, GUARD_BYTES, NULL_OBJECT } from "../record.ts";
import { spaceCode } from "../runtime.ts";

/** An index this far outside its array still reads the worker's own memory. */
const NEAR_ELEMENTS = 64;

const RUNTIME = `
CLW int clw_within(CLW_STATE, CLW_OBJECT object, ulong at, ulong bytes, int is_read, uint site) {
  ulong offset = at - object->base;
  if ((offset <= object->size && bytes <= object->size - offset) || !bytes) return 1;
  ulong room = object->space == ${spaceCode("global")} ? ${GUARD_BYTES} : is_read ? ${4 * NEAR_ELEMENTS} : 0;
  int is_near = object->base && bytes <= room && offset + room <= object->size + 2 * room - bytes;
  return clw_diverted(clw, site, is_near ? 0 : ${FLAGS.wild}, object->id, offset, object->size, object->element | bytes << 32);
}

CLW long clw_index(CLW_STATE, long index, long length, int is_read, uint site) {
  if ((ulong)index < (ulong)length) return index;
  int is_near = is_read && (ulong)(index + ${NEAR_ELEMENTS}) < (ulong)(length + ${2 * NEAR_ELEMENTS});
  return clw_diverted(clw, site, is_near ? 0 : ${FLAGS.wild}, index, 0, 0, 0);
}`;

/** Reads and writes outside the object that the pointer came from, and indices outside their array. */
export const bounds = (program: WatchedProgram): Probe => ({
  runtime: () => RUNTIME,

  guard({ node, mode, at, bytes, object, variable }) {
    if (variable) return undefined;
    const site = program.site({
      check: "bounds",
      node,
      overrun: ({ details: [id, offset, size, sizes], furthest }) => ({
        object: program.objectNames[Number(id)] ?? "",
        has: [Number(size)],
        needs: [offset < 0n && furthest === 0 ? 0 : Math.max(furthest, Number(offset)) + Number(sizes >> 32n)],
      }),
      explain([id, offset, size, sizes], { item, objectName }) {
        const element = BigInt.asUintN(32, sizes);
        if (Number(id) === NULL_OBJECT) return { message: `a null or unset pointer is ${VERBS[mode]} by ${item()}` };
        const name = objectName(Number(id));
        const outside = offset >= 0n && offset < size ? size : offset;
        const index = outside < 0n ? (outside - element + 1n) / element : outside / element;
        const extent = size === 0n ? "is NULL" : `has ${counted(size / element, "element")}`;
        return { message: `${name}[${index}] ${VERBS[mode]} by ${item()}; ${name} ${extent}` };
      },
    });
    return `clw_within(clw, &${object}, (ulong)${at}, ${bytes}, ${Number(isRead(mode))}, ${site})`;
  },

  index(node, index, length, mode) {
    const name = program.quote(node.children.find(({ type }) => type.kind === "pointer") ?? childOf(node));
    const site = program.site({
      check: "bounds",
      node,
      explain: ([value], { item }) => ({
        message: `${name}[${value}] ${VERBS[mode]} by ${item()}; ${name} has ${counted(length, "element")}`,
      }),
    });
    return `clw_index(clw, (${index}), ${length}, ${Number(isRead(mode))}, ${site})`;
  },
});
