import type { Configuration } from "@clplay/protocol";
import { sum } from "../data/index.ts";
import { type Allowed, axesOf, readerOf, type Space } from "./space.ts";

export interface Place extends Allowed {
  point: number[];
  /** Configurations that should take alike lie close together. Each coordinate spans about 1. */
  coordinates: number[];
}

/** A side of a work-group that is this many doublings longer is as far off as a define at its other end. */
const DOUBLINGS = 5;

/** A sweep's space as places with neighbours. It is read only where it is asked about, so it may be of any size. */
export class Lattice {
  private readonly axes;
  private readonly read;
  private readonly places = new Map<string, Place | undefined>();
  private readonly neighbours = new Map<string, Place[]>();

  constructor(private readonly space: Space) {
    // Numbers are neighbours by size, in whatever order they were listed.
    const bySize = (values: string[]) =>
      values.some((value) => Number.isNaN(Number(value))) ? values : values.toSorted((a, b) => Number(a) - Number(b));
    this.axes = axesOf(space.spec).map(({ name, values }) => ({ name, values: bySize(values) }));
    const defines = Object.fromEntries(this.axes.map(({ name, values }) => [name, values]));
    this.read = readerOf({ ...space, spec: { ...space.spec, defines } });
  }

  /** One for each local size that these defines allow. None if they are not of the space. */
  placesWith(defines: (name: string) => string | undefined): Place[] {
    const indices = this.axes.map(({ name, values }) => values.indexOf(defines(name) ?? ""));
    return this.space.locals.flatMap((_, local) => this.at([local, ...indices]) ?? []);
  }

  placeOf({ defines, local }: Configuration): Place | undefined {
    return this.placesWith((name) => defines[name]).find(
      (place) => String(place.configuration.local) === String(local),
    );
  }

  /**
   * Those with one change, and those where a define also takes a step. Two must often change together, because of a
   * constraint or a shared resource.
   */
  around(place: Place): Place[] {
    const known = this.neighbours.get(place.key);
    if (known) return known;
    const { point } = place;
    const stepped = this.axes.flatMap((_, at) =>
      [-1, 1].map((step) => point.with(at + 1, (point[at + 1] ?? 0) + step)),
    );
    const found = [point, ...stepped].flatMap((from) => this.changesOf(from)).flatMap((to) => this.at(to) ?? []);
    const unique = [...new Set(found)];
    this.neighbours.set(place.key, unique);
    return unique;
  }

  /** To any local size, or by 1, 2, 4 and so on of a define's values. */
  private changesOf(point: number[]): number[][] {
    const changes = this.space.locals.map((_, local) => point.with(0, local));
    for (const [at, { values }] of this.axes.entries())
      for (let jump = 1; jump < values.length; jump *= 2)
        changes.push(...[-jump, jump].map((step) => point.with(at + 1, (point[at + 1] ?? 0) + step)));
    return changes;
  }

  private at(point: number[]): Place | undefined {
    if (this.axes.some(({ values }, at) => values[point[at + 1] ?? 0] === undefined)) return undefined;
    const name = point.join();
    if (this.places.has(name)) return this.places.get(name);
    const allowed = this.read(point);
    const sides = [0, 1, 2].map((axis) => Math.log2(allowed?.local?.[axis] ?? 1) / DOUBLINGS);
    const ranks = this.axes.map(({ values }, at) => (point[at + 1] ?? 0) / Math.max(1, values.length - 1));
    const place = allowed && { ...allowed, point, coordinates: [...sides, sum(sides), ...ranks] };
    this.places.set(name, place);
    return place;
  }
}
