import type { Configuration } from "@clplay/protocol";
import { randomWord, sum } from "../data/index.ts";
import type { Lattice, Place } from "./lattice.ts";

/** The start and some at random, which the first moves go by. */
const FIRST_BATCH = 8;
/** The same on every machine, however many workers it has. Batches grow once little is learnt from each trial. */
const batchAfter = (tried: number) => Math.min(16, Math.max(4, Math.floor(tried / 8)));
const LEADERS = 3;
/** Places far from the leaders that are weighed beside their neighbours. */
const OUTSIDERS = 64;
/** The estimates take time with the square of this. */
const MOST_REMEMBERED = 96;
const NOISE = 0.02;

/** A place's speed as a Gaussian process has it, given those that have been seen. */
class Estimate {
  mean = 0;
  variance = 1;
  readonly factors: number[] = [];

  constructor(readonly place: Place) {}

  get hope(): number {
    return this.mean + Math.sqrt(Math.max(0, this.variance));
  }

  /** The Matérn covariance, less what has been explained. */
  covarianceWith({ place, factors }: Estimate): number {
    const [own, other] = [this.place.coordinates, place.coordinates];
    let [square, explained] = [0, 0];
    for (let at = 0; at < own.length; at++) square += ((own[at] ?? 0) - (other[at] ?? 0)) ** 2;
    for (let at = 0; at < factors.length; at++) explained += (this.factors[at] ?? 0) * (factors[at] ?? 0);
    const distance = Math.sqrt(3 * square);
    return (1 + distance) * Math.exp(-distance) - explained;
  }
}

function learn(open: Set<Estimate>, seen: Estimate, speed: number): void {
  open.delete(seen);
  const scale = Math.sqrt(seen.variance + NOISE);
  for (const estimate of open) {
    const factor = estimate.covarianceWith(seen) / scale;
    estimate.factors.push(factor);
    estimate.mean += (factor * (speed - seen.mean)) / scale;
    estimate.variance -= factor ** 2;
  }
}

interface Tried {
  place: Place;
  speed: number;
}

/** The candidates with most hope. Each is then taken to be as expected, so that the next is not its twin. */
function mostHopeful(candidates: Place[], tried: Tried[], count: number): Place[] {
  const mean = sum(tried.map(({ speed }) => speed)) / tried.length;
  const deviation = Math.sqrt(sum(tried.map(({ speed }) => (speed - mean) ** 2)) / tried.length) || 1;
  const seen = tried.map(({ place, speed }) => [new Estimate(place), (speed - mean) / deviation] as const);
  const open = new Set([...seen.map(([estimate]) => estimate), ...candidates.map((place) => new Estimate(place))]);
  for (const [estimate, speed] of seen) learn(open, estimate, speed);
  return Array.from({ length: Math.min(count, open.size) }, () => {
    const best = [...open].reduce((a, b) => (b.hope > a.hope ? b : a));
    learn(open, best, best.mean);
    return best.place;
  });
}

export interface SearchOptions {
  /** As many allowed configurations as there are to be trials. */
  sample: Configuration[];
  start?: Place;
  seed?: number;
}

/**
 * Yields batches to try, and takes each one's times in the same order, with none for a trial that is not right. What
 * comes next depends on those alone.
 */
export function* search(
  lattice: Lattice,
  { sample, start, seed = 0 }: SearchOptions,
): Generator<Configuration[], void, (number | undefined)[]> {
  const lots = sample.map((configuration, at) => ({ configuration, lot: randomWord(seed + 2, at) }));
  const shuffled = lots.sort((a, b) => a.lot - b.lot).values();
  const tried = new Map<string, Tried>();
  const isNew = ({ key }: Place) => !tried.has(key);
  const distinct = (places: Place[]) => [...new Map(places.map((place) => [place.key, place])).values()];
  let outsiders: Place[] = [];

  while (tried.size < sample.length) {
    outsiders = outsiders.filter(isNew);
    while (outsiders.length < OUTSIDERS) {
      const { value } = shuffled.next();
      if (!value) break;
      const place = lattice.placeOf(value.configuration);
      if (place && isNew(place)) outsiders.push(place);
    }
    const fastest = [...tried.values()].sort((a, b) => b.speed - a.speed);
    const near: Place[][] = [];
    for (const { place, speed } of fastest) {
      if (speed === 0 || near.length === LEADERS) break;
      const untried = lattice.around(place).filter(isNew);
      if (untried.length > 0) near.push(untried);
    }
    const count = Math.min(batchAfter(tried.size), sample.length - tried.size);
    const batch =
      tried.size === 0
        ? distinct([...(start ? [start] : []), ...outsiders]).slice(
            0,
            Math.min(FIRST_BATCH, Math.ceil(sample.length / 3)),
          )
        : mostHopeful(distinct([...near.flat(), ...outsiders]), fastest.slice(0, MOST_REMEMBERED), count);
    if (batch.length === 0) return;
    const times = yield batch.map(({ configuration }) => configuration);
    for (const [at, place] of batch.entries()) tried.set(place.key, { place, speed: 1 / (times[at] || Infinity) });
  }
}
