import type { AccessProfile, LaneModel } from "@clplay/protocol";
import type { AccessFacts, DecisionFacts, Request } from "@clplay/source/watch/profile";
import { sum } from "../data/index.ts";
import { leastSectorsOf, passesOf, sectorsOf, strideOf } from "./requests.ts";

export function meanOf<Item>(items: Item[], weightOf: (item: Item) => number, valueFor: (item: Item) => number) {
  const weight = sum(items.map(weightOf));
  return weight > 0 ? sum(items.map((item) => weightOf(item) * valueFor(item))) / weight : undefined;
}

const sampled = <Item extends { weight: number }>(items: Item[], valueFor: (item: Item) => number) =>
  meanOf(items, ({ weight }) => weight, valueFor) ?? 0;

export const rounded = (value: number) => Math.round(100 * value) / 100;

/** An access, with what all its requests are expected to take: sectors in global memory, passes in local. */
export interface ModelledAccess {
  facts: AccessFacts;
  profile: AccessProfile;
  cost: number;
  /** What they would take if neighbouring lanes went to neighbouring elements. */
  fairCost: number;
  stride?: number;
}

export function modelAccess(facts: AccessFacts, model: LaneModel): ModelledAccess {
  const { text, space, mode, count } = facts;
  const isAtomic = /^atomic$|^exchange$/.test(mode);
  const costs = facts.requests.map((request) => {
    const { weight, lanes, bytes } = request;
    if (space === "local") {
      const { passes, least } = passesOf(request, model, isAtomic);
      return { request, weight, cost: passes, least, fair: least };
    }
    const fair = Math.ceil((lanes.length * bytes) / model.sectorBytes);
    return { request, weight, cost: sectorsOf(request, model), least: leastSectorsOf(request, model), fair };
  });
  const [cost, least] = [sampled(costs, (one) => one.cost), sampled(costs, (one) => one.least)];
  const requests = count / sampled(facts.requests, ({ lanes }) => lanes.length);
  const distance = (one: (typeof costs)[number]) => Math.abs(one.cost - cost) - one.request.lanes.length / 1000;
  const typical = costs.reduce((best, one) => (distance(one) < distance(best) ? one : best)).request;
  const profile = {
    text,
    space,
    writes: mode !== "read" && mode !== "atomicRead",
    requests: Math.round(requests),
    ...(space === "local"
      ? { bankWays: rounded(cost / least) }
      : { sectorsPerRequest: rounded(cost), leastSectors: rounded(least) }),
    example: exampleOf(typical, space === "local" ? model.bankBytes : model.sectorBytes, model.lanes),
  };
  const fairCost =
    requests *
    Math.min(
      cost,
      sampled(costs, (one) => one.fair),
    );
  return { facts, profile, cost: requests * cost, fairCost, stride: strideOf(typical) };
}

function exampleOf({ lanes, bytes }: Request, unit: number, length: number): AccessProfile["example"] {
  const start = unit * Math.floor(Math.min(...lanes.map(({ address }) => address)) / unit);
  const offsets = new Map(lanes.map(({ lane, address }) => [lane, address - start]));
  return { bytes, offsets: Array.from({ length }, (_, lane) => offsets.get(lane) ?? null) };
}

export interface ModelledDecision {
  facts: DecisionFacts;
  arriving: number;
  active: number;
}

/** Nothing where the sample has not gone into its code. */
export const modelDecision = (facts: DecisionFacts): ModelledDecision[] =>
  facts.ways.length === 0
    ? []
    : [
        {
          facts,
          arriving: sampled(facts.arrivals, ({ lanes }) => lanes),
          active: sampled(facts.ways, ({ lanes }) => lanes),
        },
      ];
