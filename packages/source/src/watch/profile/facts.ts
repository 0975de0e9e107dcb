import { bodyOfLoop, childOf, isLoop, isStep, type Node } from "../../tree/nodes.ts";
import type { Range } from "../blocks.ts";
import type { Mode } from "../probe.ts";
import type { Traffic } from "../probes/counts.ts";
import type { Spot } from "../probes/lanes.ts";
import { spaceCode } from "../runtime.ts";
import { type Operation, operationOf, weightOf } from "./operations.ts";
import type { Profiler } from "./probes.ts";
import type { Region } from "./regions.ts";
import { BYTES_SHIFT, countersIn, SPACE_SHIFT, type Visit, visitsTo, warpsIn } from "./tally.ts";

/** One access of the lanes of a warp. */
export interface Request extends Pick<Visit, "weight" | "firstItem"> {
  bytes: number;
  lanes: { lane: number; address: number }[];
}

export interface AccessFacts {
  node: Node;
  text: string;
  space: "global" | "local";
  mode: Mode;
  /** Reads and writes of single work-items. An update is one of each. */
  count: number;
  requests: Request[];
}

export interface DecisionFacts {
  node: Node;
  /** The guessed instructions that depend on it. */
  work: number;
  /** How many lanes came to it, and how many then went each way that has code. */
  arrivals: { weight: number; lanes: number }[];
  ways: { weight: number; lanes: number }[];
}

/** What one launch did, by offsets into the preprocessed text. */
export interface LaunchFacts {
  statements: { at: number; count: number }[];
  operations: (Operation & { at: number; count: number })[];
  traffic: (Omit<Traffic, "node" | "counter" | "size"> & { at: number; bytes: number; count: number })[];
  /** The guessed instructions of all work-items. */
  work: number;
  accesses: AccessFacts[];
  decisions: DecisionFacts[];
  sampledItems: number;
}

const isWithin = ({ start }: Range, outer: Range) => start >= outer.start && start < outer.end;
const total = (numbers: number[]) => numbers.reduce((all, number) => all + number, 0);
const lanesIn = (visits: (Visit | Request)[]) => total(visits.map(({ weight, lanes }) => weight * lanes.length));

function decisionOf(node: Node, visitsOf: (kind: Spot["kind"]) => Visit[]): Omit<DecisionFacts, "work"> {
  const sized = ({ weight, lanes }: Visit) => ({ weight, lanes: lanes.length });
  const tests = visitsOf("condition");
  const outcomes = node.children.length > 2 ? [0, 1] : [1];
  const parted = tests.flatMap((test) =>
    outcomes.map((outcome) => ({ ...test, lanes: test.lanes.filter(({ address }) => address === outcome) })),
  );
  return {
    node,
    arrivals: [...tests, ...visitsOf("entry")].map(sized),
    ways: [...parted, ...visitsOf("way")].map(sized).filter(({ lanes }) => lanes > 0),
  };
}

function requestsIn(visits: Visit[], space: AccessFacts["space"]): Request[] {
  const code = spaceCode(space);
  return visits.flatMap(({ weight, firstItem, lanes }) => {
    const own = lanes.filter(({ above }) => ((above >>> SPACE_SHIFT) & 7) === code);
    return own[0] ? { weight, firstItem, bytes: own[0].above >>> BYTES_SHIFT, lanes: own } : [];
  });
}

export function factsOf(
  { program, regions, counters, spots, layout }: Profiler,
  words: Uint32Array,
  launch: { index: number; groupSize: number; lanes: number },
): LaunchFacts {
  const counted = countersIn(words, layout, launch.index);
  const countOf = (region?: Region) => (region && counted[counters.regions.get(region) ?? -1]) ?? 0;
  const entered = regions.filter((region) => countOf(region) > 0);
  const runs = new Map(entered.flatMap((region) => region.nodes.map((node) => [node, countOf(region)] as const)));
  const entriesTo = (range: Range) => countOf(regions.find(({ first }) => isWithin(first, range)));

  const helperWork = new Map<Node, number>();
  function workIn(range: Range, withCalls: boolean): number {
    const weigh = (node: Node) => weightOf(node, program) + (withCalls ? workOfCall(node) : 0);
    const inside = entered.filter(({ first }) => isWithin(first, range));
    return total(inside.map((region) => countOf(region) * total(region.nodes.map(weigh))));
  }
  function workOfCall(call: Node): number {
    const helper = program.helperOf(call);
    const node = helper && program.tree.nodeOf(helper);
    if (node && !helperWork.has(node)) helperWork.set(node, workIn(node, true) / (entriesTo(node) || 1));
    return (node && helperWork.get(node)) ?? 0;
  }

  /** An operator may stand on another line than its first operand. */
  function anchorOf(node: Node): number {
    if (node.kind === "CallExpr" || isStep(node)) return node.start;
    const { end } = childOf(node);
    return end + Math.max(0, program.tree.text.slice(end, node.end).search(/\S/));
  }
  const isRun = ({ kind, children, parent }: Node) =>
    kind === "DeclStmt"
      ? parent?.kind !== "ForStmt" && children.some((variable) => variable.children.length > 0)
      : kind.endsWith("Stmt") && kind !== "NullStmt" && kind !== "CompoundStmt";

  const warps = warpsIn(words, layout, launch.index, launch.groupSize, launch.lanes);
  const visits = layout.spots.map((cells, at) => {
    const { node } = spots[at] ?? {};
    return node && runs.has(node) ? visitsTo(cells, words, warps) : [];
  });
  const visitsOf = (node: Node) => (kind: Spot["kind"]) =>
    spots.flatMap((spot, at) => (spot.kind === kind && spot.node === node ? (visits[at] ?? []) : []));
  const decided = new Set(spots.flatMap(({ kind, node }) => (kind !== "access" && runs.has(node) ? node : [])));

  return {
    statements: [...runs].flatMap(([node, count]) =>
      isRun(node) ? { at: node.start, count: Math.max(count, isLoop(node) ? entriesTo(bodyOfLoop(node)) : 0) } : [],
    ),
    operations: [...runs].flatMap(([node, count]) => {
      const operation = operationOf(node, program);
      return operation ? { ...operation, at: anchorOf(node), count } : [];
    }),
    traffic: counters.traffic.flatMap(({ node, counter, size, ...rest }) => {
      const bytes = size * (counted[counter] ?? 0);
      return bytes > 0 ? { ...rest, at: node.start, bytes, count: runs.get(node) ?? 0 } : [];
    }),
    work: workIn({ start: 0, end: Infinity }, false),
    accesses: spots.flatMap(({ node, mode }, at) =>
      (["global", "local"] as const).flatMap((space) => {
        const requests = requestsIn(visits[at] ?? [], space);
        if (!mode || requests.length === 0) return [];
        // A generic pointer may lead to another space each time.
        const share = lanesIn(requests) / lanesIn(visits[at] ?? []);
        const count = share * (runs.get(node) ?? 0) * (mode === "update" ? 2 : 1);
        return { node, text: program.quote(node), space, mode, count, requests };
      }),
    ),
    decisions: [...decided].map((node) => ({
      ...decisionOf(node, visitsOf(node)),
      work: workIn({ start: node.start + 1, end: node.end }, true),
    })),
    sampledItems: total([...warps.values()].map((members) => members.length)),
  };
}
