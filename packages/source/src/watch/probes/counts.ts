import type { Node } from "../../tree/nodes.ts";
import type { Space } from "../../tree/types.ts";
import { bytesOfNumber } from "../../tree/types.ts";
import { isRead, type Probe } from "../probe.ts";
import { operationOf } from "../profile/operations.ts";
import type { Region } from "../profile/regions.ts";
import { isCopy, isTraffic } from "../profile/traffic.ts";
import type { WatchedProgram } from "../program.ts";
import { spaceCode } from "../runtime.ts";

/** The bytes that one access has moved. */
export interface Traffic {
  node: Node;
  counter: number;
  /** The bytes for each step of the counter. */
  size: number;
  space: Exclude<Space, "generic">;
  reads: boolean;
  writes: boolean;
}

export interface Counters {
  size: number;
  /** Of the regions that have anything to count. */
  regions: Map<Region, number>;
  traffic: Traffic[];
}

/** Not every device has atomics of 64 bits. */
const RUNTIME = `
CLW_COLD void clw_add(volatile __global uint *total, ulong count) {
  uint low = count, high = (count >> 32) + (atomic_add(total, low) > ~low);
  if (high) atomic_add(total + 1, high);
}`;

const mayAccess = ({ kind, opcode, isArrow, variable }: Node) =>
  kind === "ArraySubscriptExpr" ||
  kind === "CallExpr" ||
  isArrow ||
  (kind === "UnaryOperator" && opcode === "*") ||
  variable?.type.space === "local";

/**
 * How often each region is entered, and how many bytes each access moves. A work-item keeps its counts to itself until its
 * end. `totals` is an expression for the words that they are then added to, or NULL.
 */
export function counts(program: WatchedProgram, regions: Region[], totals: string): Probe & { counters: Counters } {
  const counters: Counters = { size: 0, regions: new Map(), traffic: [] };
  const leads = new Map<Node, string>();
  const step = (counter: number | undefined, by = "1") => `clw->counts[${counter}] += ${by}`;
  for (const region of regions) {
    const isStatement = region.first.kind.endsWith("Stmt");
    if (!isStatement && !region.nodes.some((node) => mayAccess(node) || operationOf(node, program))) continue;
    if (isStatement) leads.set(region.first, `${step(counters.size)};`);
    counters.regions.set(region, counters.size++);
  }
  const regionCounters = new Map(
    [...counters.regions].flatMap(([{ nodes }, counter]) => nodes.map((node) => [node, counter] as const)),
  );
  const moved = (traffic: Omit<Traffic, "counter" | "size">, bytes: string) => {
    counters.traffic.push({ ...traffic, counter: counters.size, size: 1 });
    return step(counters.size++, bytes);
  };

  return {
    counters,
    get fields() {
      const hasBarriers = program.nodes.some((node) => program.isCollective(node));
      return `${hasBarriers ? "CLW_OWN " : ""}ulong counts[${counters.size || 1}];`;
    },
    runtime() {
      const all = Array.from({ length: counters.size }, (_, at) => at);
      const added = all.map((at) => `if (clw->counts[${at}]) clw_add(totals + ${2 * at}, clw->counts[${at}]);`);
      return `${RUNTIME}\nCLW void clw_hand_in(CLW_STATE, __global uint *totals) { if (totals) { ${added.join("\n")} } }`;
    },
    atEnd: () => `clw_hand_in(clw, ${totals});`,
    lead: (statement) => leads.get(statement),

    rule(node, editor) {
      if (node.parent !== editor.function || node.kind !== "CompoundStmt") return undefined;
      for (const [{ first, gate }, counter] of counters.regions) {
        if (leads.has(first) || first.start < node.start || first.start >= node.end) continue;
        // An operand that is a pointer is put together without its wrappers, so it is counted at its condition.
        const outcomes = gate?.outcome ? `(${step(counter)}, 1) : 0` : `1 : (${step(counter)}, 0)`;
        if (gate) editor.wrap(gate.condition, (text) => `((${text}) != 0 ? ${outcomes})`);
        else editor.wrap(first, (text) => `(${step(counter)}, ${text})`);
      }
      return undefined;
    },

    observe(access) {
      const { node, mode, type, bytes, object } = access;
      if (!isTraffic(access)) return undefined;
      const [reads, writes] = [mode !== "write" && mode !== "atomicWrite", !isRead(mode)];
      // The global side of a strided copy is not shown, and moves as much as the local one.
      if (isCopy(access, program))
        return type.space === "local"
          ? `${moved({ node, space: "local", reads, writes }, bytes)}, ${moved({ node, space: "global", reads: writes, writes: reads }, bytes)}`
          : undefined;
      if (type.space === "generic")
        return (["global", "local", "private"] as const)
          .map((space) =>
            moved({ node, space, reads, writes }, `${object}.space == ${spaceCode(space)} ? ${bytes} : 0`),
          )
          .join(", ");
      const traffic = { node, space: type.space, reads, writes };
      const counter = regionCounters.get(node);
      if (counter === undefined || node.kind === "CallExpr" || type.kind !== "number") return moved(traffic, bytes);
      // Most accesses move the same bytes each time that their region is entered, and so cost the kernel nothing.
      counters.traffic.push({ ...traffic, counter, size: Number(bytes) || bytesOfNumber(type) });
      return undefined;
    },
  };
}
