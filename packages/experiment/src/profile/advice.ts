// Each fault gets a guess at the cycles that it wastes on a GPU. The guesses choose and order the advice, and are never shown.
import type { Advice, Device, LaneModel, Peaks } from "@clplay/protocol";
import { formatBytes } from "@clplay/protocol/limits";
import type { LaunchFacts } from "@clplay/source/watch/profile";
import { sum } from "../data/index.ts";
import type { ModelledAccess, ModelledDecision } from "./lanes.ts";
import type { Line } from "./lines.ts";
import { unitsOf } from "./requests.ts";
import { formatCount, formatRatio } from "./text.ts";

const CYCLES = { global: 2, local: 1, instruction: 0.25 };
/** Most GPUs are this much slower in double precision, or more. */
const USUAL_DOUBLE_COST = 16;
/** An access is strided from this many times the sectors that it needs. */
const WASTEFUL = 1.75;
const LEAST_SHARE = 0.1;
const MOST_ADVICE = 4;

export interface Subject {
  facts: LaunchFacts;
  accesses: ModelledAccess[];
  decisions: ModelledDecision[];
  model: LaneModel;
  device: Pick<Device, "type" | "computeUnits">;
  peaks?: Peaks;
  groups: number;
  groupSize: number;
  /** A GPU's driver would choose another local size than a processor's. */
  isLocalSet: boolean;
  /** The bytes that the counted steps touched, each once a step. */
  touchedBytes?: number;
}

type Fault = Omit<Advice, "file" | "line"> & { at?: number; waste: number };

const withArticle = (number: string) => `${/^(8|11|18)\b/.test(number) ? "an" : "a"} ${number}`;

const apart = (stride?: number) =>
  stride ? `its lanes are ${formatCount(stride)} bytes apart` : "its lanes' addresses are scattered";

/** Whether the same work-items' other accesses take most of what this one skips, as those of a pixel's other channels do. */
function isInterleaved({ facts, profile }: ModelledAccess, stride: number, all: ModelledAccess[]): boolean {
  const [own] = facts.requests;
  const [first] = own?.lanes ?? [];
  if (!own || !first) return false;
  const beside = all
    .flatMap((other) =>
      other.profile.space === "global" && other.profile.writes === profile.writes ? other.facts.requests : [],
    )
    .filter(({ firstItem }) => firstItem === own.firstItem)
    .flatMap(({ lanes, bytes }) => {
      const near = lanes.filter(
        ({ lane, address }) => lane === first.lane && Math.abs(address - first.address) < stride,
      );
      return unitsOf({ lanes: near, bytes }, 1);
    });
  return stride < WASTEFUL * new Set(beside).size;
}

function strideCure(access: ModelledAccess, { accesses, model }: Subject): string {
  const { stride, profile } = access;
  if (!stride) return "Sort or group the data, so that neighbouring work-items go to neighbouring elements.";
  const isNear = stride <= 2 * model.sectorBytes;
  if (isNear && isInterleaved(access, stride, accesses))
    return "The work-item takes the values in between too. Move them at once, as one vector, or keep each field in an array of its own. A compiler may already join them.";
  return isNear && /[.>]\w+$/.test(profile.text)
    ? "Keep each field in an array of its own."
    : "Let get_global_id(0) run along neighbouring elements. Where reads and writes disagree, turn the data round in a tile of local memory.";
}

function strided(access: ModelledAccess, subject: Subject): Fault[] {
  const { facts, profile, cost, fairCost, stride } = access;
  if (cost < WASTEFUL * fairCost) return [];
  return [
    {
      kind: "stride",
      at: facts.node.start,
      waste: CYCLES.global * (cost - fairCost),
      message: `\`${profile.text}\` is ${profile.writes ? "written" : "read"} with ${formatRatio(profile.sectorsPerRequest)} sectors a request where ${formatRatio(profile.leastSectors)} would do: ${apart(stride)}.`,
      cure: strideCure(access, subject),
    },
  ];
}

function conflicting({ facts, profile, cost, fairCost, stride }: ModelledAccess): Fault[] {
  if (cost < 1.5 * fairCost) return [];
  return [
    {
      kind: "bankConflict",
      at: facts.node.start,
      waste: CYCLES.local * (cost - fairCost),
      message: `\`${profile.text}\` has ${withArticle(formatRatio(profile.bankWays))}-way bank conflict: ${stride === 0 ? "its lanes go to the same word" : apart(stride)}.`,
      cure: /atomic|exchange/.test(facts.mode)
        ? "Give each few lanes a copy of the counters, and add the copies up afterwards."
        : profile.text.includes("][") || (stride ?? 0) >= 64
          ? "Pad each row of the array by one element, or let get_local_id(0) run along a row."
          : "Let neighbouring work-items go to neighbouring elements. In a tree, halve the range at each step and do not double the stride.",
    },
  ];
}

function divergent({ facts: { node, work }, arriving, active }: ModelledDecision): Fault[] {
  if (active > 0.75 * arriving) return [];
  const isLoop = /^(For|While|Do)Stmt$/.test(node.kind);
  return [
    {
      kind: "divergence",
      at: node.start,
      waste: CYCLES.instruction * work * (1 / active - 1 / arriving),
      message: `This ${isLoop ? "loop" : "branch"} is divergent: of the ${formatRatio(arriving)} lanes that come to it, ${formatRatio(active)} run its code together.`,
      cure: isLoop
        ? "Give neighbouring work-items a like number of laps, by sorting the work or dealing it out evenly."
        : "Let neighbouring work-items go the same way: give the work to the first ones, not to every other.",
    },
  ];
}

function promoted({ facts, model, device, peaks }: Subject): Fault[] {
  const measured = device.type === "gpu" && peaks?.doubleGigaflopsPerSecond;
  // The conversions there and back cost as much as two more operations.
  const cost = 3 * (measured ? peaks.gigaflopsPerSecond / measured : USUAL_DOUBLE_COST);
  return facts.operations.flatMap(({ at, count, promoted = 0, functions }) =>
    promoted === 0
      ? []
      : {
          kind: "double",
          at,
          waste: (CYCLES.instruction * cost * count * promoted * (functions ? 8 : 1)) / model.lanes,
          message: "A literal without f makes this line compute in double.",
          cure: "Write 0.5f for 0.5 and M_PI_F for M_PI, or build with -cl-single-precision-constant.",
        },
  );
}

const REUSE_CURES = {
  global:
    "Load a tile into local memory once for the work-group, or let each work-item compute several results from what it has read.",
  local:
    "Let each work-item compute several results, so that a value that it has read into a register serves them all.",
};

/** Bytes that are read over and over, with little done each time. Caches serve most, so that counts for less than a stride. */
function reread({ facts, accesses, touchedBytes }: Subject): Fault[] {
  const space = accesses.some(({ profile }) => profile.space === "local") ? "local" : "global";
  const moved = (way: "reads" | "writes") =>
    sum(facts.traffic.map((one) => (one.space === space && one[way] ? one.bytes : 0)));
  const [read, distinct] = [moved("reads"), space === "local" ? moved("writes") : touchedBytes];
  const flops = sum(facts.operations.map(({ count, flops = 0, functions = 0 }) => count * (flops + 8 * functions)));
  const reads = accesses.filter(({ profile }) => profile.space === space && !profile.writes);
  const [first] = reads.toSorted((a, b) => b.cost - a.cost);
  if (!first || !distinct || read < 8 * distinct || read < 1.5 * flops) return [];
  return [
    {
      kind: "reuse",
      at: first.facts.node.start,
      waste: 0.5 * CYCLES[space] * sum(reads.map(({ fairCost }) => fairCost)),
      message: `It reads ${formatBytes(read)} of ${space} memory, ${formatRatio(read / distinct)} times all that it ${space === "local" ? "writes there" : "touches"}.`,
      cure: REUSE_CURES[space],
    },
  ];
}

function launched({ groups, groupSize, isLocalSet, device, model }: Subject, cycles: number): Fault[] {
  const usedLanes = groupSize / (model.lanes * Math.ceil(groupSize / model.lanes));
  const few: Fault = {
    kind: "fewGroups",
    waste: cycles * (device.computeUnits / groups - 1),
    message: `${groups === 1 ? "One work-group leaves" : `${groups} work-groups leave`} ${device.computeUnits - groups} of the device's ${device.computeUnits} compute units idle.`,
    cure: "Use a smaller local size, or split the work among more work-items.",
  };
  const small: Fault = {
    kind: "smallGroups",
    waste: cycles * (1 - usedLanes),
    message: `A work-group of ${groupSize} leaves ${Math.round(100 * (1 - usedLanes))}% of the lanes idle.`,
    cure: `Make the local size a multiple of ${model.lanes}.`,
  };
  return [
    ...(groups <= 0.75 * device.computeUnits ? [few] : []),
    ...(usedLanes <= 0.75 && (isLocalSet || device.type === "gpu") ? [small] : []),
  ];
}

export function adviceFor(subject: Subject, lineAt: (offset: number) => Line): Advice[] {
  const { facts, accesses, decisions, model, groupSize } = subject;
  const ofMemory = accesses.flatMap((access) =>
    access.profile.space === "global" ? strided(access, subject) : conflicting(access),
  );
  const ofArithmetic = [...decisions.flatMap(divergent), ...promoted(subject)];
  const cycles =
    sum(accesses.map(({ profile, cost }) => CYCLES[profile.space] * cost)) +
    (CYCLES.instruction * facts.work) / Math.min(model.lanes, groupSize) +
    sum(ofArithmetic.map(({ waste }) => waste));

  // One piece of advice for a line and a kind, which has the weight of all its faults.
  const merged = new Map<string, Advice & { waste: number }>();
  const faults = [...ofMemory, ...ofArithmetic, ...reread(subject), ...launched(subject, cycles)];
  for (const { at, ...fault } of faults.sort((a, b) => b.waste - a.waste)) {
    const line = at === undefined ? undefined : lineAt(at);
    const key = [fault.kind, line?.line, line?.file].join();
    const earlier = merged.get(key);
    if (earlier) earlier.waste += fault.waste;
    else merged.set(key, { ...fault, ...line });
  }
  // A fault that is spread over many lines is no smaller for that.
  const all = [...merged.values()];
  const wasteOf = (kind: Advice["kind"]) => sum(all.map((one) => (one.kind === kind ? one.waste : 0)));
  return all
    .filter(({ kind, waste }) => wasteOf(kind) >= LEAST_SHARE * cycles && waste >= 0.05 * wasteOf(kind) && waste > 0)
    .sort((a, b) => b.waste - a.waste)
    .slice(0, MOST_ADVICE)
    .map(({ waste: _, ...advice }) => advice);
}
