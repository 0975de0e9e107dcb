import { argumentsOf, childOf, isAssignment, isResultUsed, isUpdate, type Node } from "../../tree/nodes.ts";
import { grainOf, type Space, type Type, Unsupported } from "../../tree/types.ts";
import { type Access, type Mode, type Probe, VERBS } from "../probe.ts";
import { ASYNC_COPY, ATOMIC, type WatchedProgram } from "../program.ts";
import { CELL_BYTES, KINDS, raceRuntime, WORD } from "./race-runtime.ts";

const KIND_OF: Record<Mode, number> = {
  read: KINDS.read,
  write: KINDS.write,
  update: KINDS.write,
  atomic: KINDS.atomic,
  exchange: KINDS.exchange,
  atomicRead: KINDS.exchange,
  atomicWrite: KINDS.exchange,
};

const COPY = "an asynchronous copy";

/** The types that a node may write. Only writes decide how fine the shadow must be. */
function writtenBy(node: Node, program: WatchedProgram): Type[] {
  if (isAssignment(node) || isUpdate(node)) return [childOf(node).type];
  const name = program.builtinOf(node);
  if (name === "" || /^(vload|printf|prefetch)/.test(name)) return [];
  return argumentsOf(node).flatMap(({ type }) => (type.kind === "pointer" && !type.to.isConst ? type.to : []));
}

/** Two accesses to one place by different work-items, one of them a write, with no barrier between them. */
export function races(program: WatchedProgram): Probe {
  const written = program.nodes.flatMap((node) => writtenBy(node, program));
  const grainIn = (space: Space) =>
    Math.min(4, ...new Set(written.filter((type) => type.space === space || type.space === "generic").map(grainOf)));
  const grain = { global: grainIn("global"), local: grainIn("local") };
  const before = {
    global: program.claimShadow("global", CELL_BYTES / grain.global),
    local: program.claimShadow("local", CELL_BYTES / grain.local),
  };
  const { synchronises } = program;
  const hasFences = program.calls(/mem_fence$/);
  const acquiredAt = synchronises ? program.claimShadow("local", 1) : 0;
  const accesses: Pick<Access, "node" | "mode">[] = [];
  const numbers = new Map<Node, Map<Mode, { access: number; site: number }>>();

  const isCopy = ({ node }: { node: Node }) => ASYNC_COPY.test(program.builtinOf(node));

  /** The components of one vector access share their numbers. */
  function numbered({ node, mode, type }: Access) {
    const known = numbers.get(node) ?? new Map();
    numbers.set(node, known);
    if (known.has(mode)) return known.get(mode);
    const access = accesses.push({ node, mode });
    if (access >> WORD.accessBits)
      throw new Unsupported(`it has more than ${2 ** WORD.accessBits - 1} accesses to shared memory`);
    const site = program.site({
      check: "races",
      node,
      explain([word, id, index, facts], { item, lineOf, objectName }) {
        const bits = (from: number, count: number) => Number(BigInt.asUintN(count, word >> BigInt(from)));
        const other = accesses[bits(WORD.itemBits + WORD.epochBits, WORD.accessBits) - 1] ?? { node, mode };
        const [ownItem, otherItem] = [
          isCopy({ node }) ? COPY : item(),
          isCopy(other) ? COPY : item(bits(0, WORD.itemBits)),
        ];
        const name = `${objectName(Number(id))}${facts & 2n ? `[${index}]` : ""}`;
        const fence = type.space === "local" ? "CLK_LOCAL_MEM_FENCE" : "CLK_GLOBAL_MEM_FENCE";
        const inGroup = [ownItem, otherItem].includes(COPY)
          ? `A copy needs a barrier(${fence}) before it, and wait_group_events for its own event after it.`
          : other.node === node
            ? `Use an atomic, or give each work-item its own element. A barrier(${fence}) helps only if they come here in different iterations or calls.`
            : `They are in one work-group, with no barrier(${fence}) between the two.`;
        return {
          message: `data race on ${name}: ${VERBS[mode]} by ${ownItem}, and ${VERBS[other.mode]} by ${otherItem} at ${lineOf(other.node)}`,
          hint:
            facts & 1n
              ? inGroup
              : "They are in different work-groups, which no barrier orders. Use an atomic, or a second launch.",
          related:
            other.node === node
              ? undefined
              : { node: other.node, message: `${name} is ${VERBS[other.mode]} here by ${otherItem}` },
        };
      },
    });
    return known.set(mode, { access, site }).get(mode);
  }

  return {
    fields: "uint epoch, local_epoch, global_epoch, has_acquired; __global uchar *acquired;",
    atStart: () => (synchronises ? `clw->acquired = clw->local_shadow + ${acquiredAt}UL * clw->local_bytes;` : ""),
    runtime: () =>
      raceRuntime({
        before,
        grain,
        synchronises,
        copies: accesses.flatMap((access, at) => (isCopy(access) ? at + 1 : [])),
        hasAtomics: hasFences || program.calls(ATOMIC),
        hasSubGroupBarriers: program.calls(/^sub_group_barrier$/),
      }),

    barrier: (flags) =>
      `clw->local_epoch += ((${flags}) & CLK_LOCAL_MEM_FENCE) != 0, clw->global_epoch += ((${flags}) & CLK_GLOBAL_MEM_FENCE) != 0`,

    observe(access) {
      const { node, mode, type, at, bytes, object, value } = access;
      if (type.space === "private" || type.space === "constant") return undefined;
      // Before OpenCL 2.0, a flag that work-items signal with is a volatile one beside a fence.
      const isFlag = hasFences && type.isVolatile && (mode === "read" || mode === "write");
      const kind = isFlag ? KINDS.exchange : KIND_OF[mode];
      const { access: number, site } = numbered(access);
      const shown = value && kind === KINDS.write ? `(__private uchar *)&${value}` : "0";
      const shared = `clw_share(clw, &${object}, (ulong)${at}, ${bytes}, ${kind}, ${shown}, ${number}, ${site})`;
      const acquires = synchronises && kind >= KINDS.atomic && mode !== "write" && isResultUsed(node);
      return acquires ? `${shared}, clw_acquire(clw)` : shared;
    },
  };
}
