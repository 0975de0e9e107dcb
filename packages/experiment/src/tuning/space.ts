import type { Configuration, Size, TuneSpec } from "@clplay/protocol";
import { badInput } from "@clplay/protocol/errors";
import { product, randomWord } from "../data/index.ts";
import { constraintFrom, evaluate, namesIn, type Scope, type Term } from "../expression/index.ts";
import { sizeOf } from "../plan/index.ts";

const DEFAULT_BUDGET = 100;
const MOST_ENUMERATED = 200_000;

export const LOCAL_NAMES = ["local0", "local1", "local2"];
export const NOTHING_ALLOWED = "The constraints rule out every configuration.";

export interface Space {
  spec: TuneSpec;
  /** Sizes may be expressions of the defines; null leaves the launch as it is. */
  locals: (Size[] | null)[];
  /** The launch's own, which the constraints see where it is left as it is. */
  ownLocal?: Size[];
  scope: Scope;
}

export const axesOf = ({ defines = {} }: TuneSpec) =>
  Object.entries(defines).map(([name, values]) => ({ name, values: [...new Set(values.map(String))] }));

const lengthsOf = ({ spec, locals }: Space) => [locals.length, ...axesOf(spec).map(({ values }) => values.length)];

const pointsIn = (space: Space) => product(lengthsOf(space));

/** A configuration that the constraints allow. Two that do the same have one key. */
export interface Allowed {
  key: string;
  configuration: Configuration;
  /** Also where it is the launch's own. */
  local?: number[];
}

/** What is at a point of the space: an index into the local sizes, and then one into each define's values. */
export function readerOf({ spec, locals, ownLocal, scope }: Space): (point: number[]) => Allowed | undefined {
  const axes = axesOf(spec);
  const defines = new Map(axes.map(({ name }) => [name, ""]));
  let local: number[] | undefined;
  const own: Scope = (name) => defines.get(name) ?? scope(name);
  const literals = new Map<string, bigint>();
  const numberOf = (text = "") => {
    const known = literals.get(text);
    if (known !== undefined) return known;
    const value = evaluate(text, own);
    if (namesIn(text, own).size === 0) literals.set(text, value);
    return value;
  };
  const variables = new Map<string, Term>([
    ...axes.map(({ name }) => [name, () => numberOf(defines.get(name))] as const),
    ...LOCAL_NAMES.map((name, at) => [name, () => BigInt(local?.[at] ?? 1)] as const),
  ]);
  const constraints = (spec.constraints ?? []).map((text) => constraintFrom(text, { scope, variables }));

  return (point) => {
    const sizes = locals[point[0] ?? 0];
    for (const [at, { name, values }] of axes.entries()) defines.set(name, values[point[at + 1] ?? 0] ?? "");
    local = (sizes ?? ownLocal)?.map((size) => sizeOf(size, own, 0));
    if (local?.includes(0) || !constraints.every((holds) => holds())) return undefined;
    const configuration = { defines: Object.fromEntries(defines), local: (sizes && local) ?? null };
    return { key: [local, ...defines.values()].join("\n"), configuration, local };
  };
}

/** Those that the constraints allow, among so many in order or at random. */
function* allowedIn(space: Space, isRandom: boolean): Generator<Allowed> {
  const read = readerOf(space);
  const [localCount = 1, ...lengths] = lengthsOf(space);
  const looked = Math.min(pointsIn(space), MOST_ENUMERATED);
  let draws = 0;
  for (let index = 0; index < looked; index++) {
    let rest = index;
    const pick = (length: number) => {
      const choice = (isRandom ? randomWord(0, draws++) : rest) % length;
      rest = Math.floor(rest / length);
      return choice;
    };
    const allowed = read([pick(localCount), ...lengths.toReversed().map(pick).reverse()]);
    if (allowed) yield allowed;
  }
}

/** All configurations that the constraints allow or, past the budget, the same sample of them each time. */
export function configurationsOf(space: Space): { configurations: Configuration[]; spaceSize: number } {
  const total = pointsIn(space);
  const found = new Map<string, Configuration>();
  for (const { key, configuration } of allowedIn(space, total > MOST_ENUMERATED))
    if (!found.has(key)) found.set(key, configuration);
  if (found.size === 0) throw badInput(NOTHING_ALLOWED);
  const lots = Uint32Array.from({ length: found.size }, (_, at) => randomWord(1, at));
  const budget = space.spec.budget ?? DEFAULT_BUDGET;
  const lastLot = lots.toSorted()[budget - 1] ?? Infinity;
  return {
    configurations: [...found.values()].filter((_, at) => (lots[at] ?? 0) <= lastLot).slice(0, budget),
    spaceSize: Math.round((found.size * total) / Math.min(total, MOST_ENUMERATED)),
  };
}

export function firstConfigurationOf(space: Space): Configuration | undefined {
  for (const isRandom of pointsIn(space) > MOST_ENUMERATED ? [false, true] : [false])
    for (const { configuration } of allowedIn(space, isRandom)) return configuration;
  return undefined;
}
