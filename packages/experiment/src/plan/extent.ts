import type { Layout, Parameter } from "@clplay/protocol";
import { entryOf } from "@clplay/protocol/records";
import { isCounter, isParameter, type Sum, type Usage, usageInText, valueOfSum } from "@clplay/source/usage";
import { isFloat, product } from "../data/index.ts";
import { evaluate } from "../expression/index.ts";
import { sizeOf } from "./buffers.ts";
import { layoutIn } from "./context.ts";
import { dividing, wantedGroup } from "./group.ts";
import { withLocalSize } from "./launches.ts";
import { type GivenBuffer, givenBuffersOf, type OpenLaunch } from "./open-launch.ts";
import { elementType, isWritable, kindOf } from "./parameters.ts";
import { AXES, isSize, type Role, type Roles, rolesOf } from "./roles.ts";
import { tableLengthOf } from "./told-lengths.ts";

const DEFAULT_EXTENTS = [[1024], [64, 64], [16, 16, 16]];

const roundUp = (value: number, step: number) => Math.ceil(value / step) * step;

/** Each scalar of a parameter, by the name that it has in a `Usage`. */
export const scalarsOf = ({ name }: Parameter, { slots }: Layout) =>
  slots.map(({ path, scalar }) => ({ name: path && slots.length > 1 ? `${name}.${path}` : name, scalar }));

/** The size of a launch's data, and the launch sizes and integer parameters that agree with it. */
export class Extent {
  readonly usage: Usage;
  /** A line, a grid or a volume. */
  readonly sizes: number[];
  readonly global: number[];
  readonly offset: number[];
  /** The local size, where the launch has or needs one. */
  readonly group?: number[];
  readonly roles: Roles;
  private readonly given: GivenBuffer[];

  constructor(private readonly open: OpenLaunch) {
    const { kernel, parameters, launch, context } = open;
    const usage = entryOf(context.usages, kernel.name) ?? usageInText(kernel.name, context.source);
    this.usage = usage;
    this.given = givenBuffersOf(open);
    const required = kernel.requiredWorkGroupSize;
    const imageDimensions = Math.max(0, ...parameters.map(({ type }) => Number(/^image(\d)d/.exec(type)?.[1] ?? 0)));
    const dimensions =
      (launch.global ?? launch.local ?? launch.offset)?.length ??
      Math.max(usage.dimensions || imageDimensions || 1, (required?.findLastIndex((size) => size > 1) ?? 0) + 1);
    const local = launch.local?.map((size) => sizeOf(size, context.scope)) ?? required?.slice(0, dimensions);
    const scope = withLocalSize(context.scope, local);
    const global = launch.global?.map((size) => sizeOf(size, scope));
    this.offset = launch.offset?.map((size) => sizeOf(size, scope, 0)) ?? [];
    const withOffset = (size: number, at: number) => size + (this.offset[at] ?? 0);

    const needsGroup = usage.usesGroups || parameters.some((parameter) => kindOf(parameter) === "local");
    const wanted =
      !local && needsGroup && (!global || open.given.includes(undefined))
        ? wantedGroup(usage, dimensions, kernel.workGroupSize, context.device.maxWorkItemSizes)
        : undefined;
    const stepOf = (at: number) => local?.[at] ?? (wanted?.[at]?.isImplied ? wanted[at].length : 1);

    const { roles, limits } = rolesOf(this.integers(), dimensions, usage);
    this.roles = roles;
    const [width, height, depth] = AXES.map((axis) => this.namesOf(axis)[0]);
    const dataDimensions = Math.max(dimensions, imageDimensions, width && height ? (depth ? 3 : 2) : 1);
    const usual = DEFAULT_EXTENTS[dataDimensions - 1] ?? [];
    this.sizes =
      this.settled(dataDimensions, global?.map(withOffset)) ??
      usual.map((size, at) => withOffset(roundUp(size, stepOf(at)), at));
    const isFlat = dimensions === 1 && width && height && usage.divisors.includes(width);
    const covered = (at: number) =>
      this.valueOfSum(limits[at]) ?? (isFlat ? product(this.sizes) : (this.sizes[at] ?? 1));
    this.global =
      global ?? limits.map((_, at) => roundUp(Math.max(1, covered(at) - (this.offset[at] ?? 0)), stepOf(at)));
    this.group = local ?? wanted?.map(({ length }, at) => dividing(this.global[at] ?? 1, length));
  }

  /** An integer's value, given or proposed. */
  valueOf(name: string): number | undefined {
    if (!this.roles.has(name)) return undefined;
    const [width = 1, height = width, depth = 1] = this.sizes;
    const values: Record<Role, number> = {
      zero: 0,
      width,
      height,
      depth,
      pitch: this.sizes.length > 1 ? width : 1,
      repeats: 16,
      few: 8,
      entries: 8,
      most: 255,
      group: this.group?.[0] ?? 1,
      side: width,
      total: product(this.sizes),
    };
    const role = this.roles.get(name);
    const known = this.givenValue(name) ?? (role === "entries" ? this.entriesOf(name) : undefined);
    return known ?? Math.max(role ? values[role] : 1, role === "pitch" ? this.rowLengthOf(name) : 0);
  }

  /** What a table that the user has given says of the parameter that counts its entries. */
  private entriesOf(count: string): number | undefined {
    for (const { parameter, measure } of this.given) {
      const { factor = 1, names } = tableLengthOf(parameter.name, this.usage, this.roles) ?? {};
      if (names?.join() === count) return Math.max(1, Math.floor(measure().count / factor));
    }
    return undefined;
  }

  /** The longest row that a pitch steps over, in the pitch's own unit, which may be bytes. */
  private rowLengthOf(pitch: string): number {
    const lengths = this.usage.uses.flatMap(({ index }) => {
      const step = index.find(({ names }) => names.length === 2 && names.includes(pitch) && names.some(isCounter));
      return index.flatMap(({ factor, names: [counter = "", ...others] }) => {
        if (!step || others.length > 0 || !isCounter(counter)) return [];
        const limiting = (this.usage.limits[counter] ?? []).flat().flatMap(({ names }) => names);
        const isByPitch = limiting.some((name) => this.roles.get(name) === "pitch");
        return isByPitch ? [] : Math.ceil((factor * (this.reachOf(counter) ?? 0)) / step.factor);
      });
    });
    return Math.max(0, ...lengths);
  }

  /** Nothing, unless all its unknowns are integer parameters or sizes of the launch. */
  valueOfSum(sum?: Sum): number | undefined {
    const value = sum && valueOfSum(sum, (name) => (isParameter(name) ? this.valueOf(name) : this.query(name)) ?? NaN);
    return value === undefined || Number.isNaN(value) ? undefined : Math.ceil(value);
  }

  /** How many values an id or a counter takes, from 0. */
  reachOf(counter: string): number | undefined {
    const [, kind, axis] = /^@(\w+)_id(\d)$/.exec(counter) ?? [];
    const limits = (this.usage.limits[counter] ?? []).filter((sum) => {
      const names = sum.flatMap((term) => term.names);
      return !kind || (kind === "global" && names.length > 0 && names.every((name) => isSize(this.roles.get(name))));
    });
    const limit = limits.map((sum) => this.valueOfSum(sum)).find((value) => value !== undefined);
    if (limit !== undefined || !kind) return limit;
    const size = this.query(kind === "group" ? `@num_groups${axis}` : `@${kind}_size${axis}`) ?? 1;
    if (kind !== "global") return size;
    const [end, data = end] = [size + (this.offset[Number(axis)] ?? 0), this.sizes[Number(axis)]];
    // Room for the rest of the last work-group would hide a missing test.
    return end > data && end - data < (this.group?.[Number(axis)] ?? 1) ? data : end;
  }

  private query(name: string): number | undefined {
    const axis = Number(name.at(-1));
    const [global, local] = [this.global?.[axis] ?? 1, this.group?.[axis] ?? 1];
    const answers = { "@global_size": global, "@local_size": local, "@num_groups": Math.ceil(global / local) };
    return entryOf(answers, name.slice(0, -1));
  }

  /** Those passed by value, and the fields of structs that hold settings. */
  private integers(): string[] {
    return this.open.parameters.flatMap((parameter) => {
      const isValue = kindOf(parameter) === "value";
      if (!isValue && !this.holdsSettings(parameter)) return [];
      const scalars = scalarsOf(parameter, layoutIn(this.open.context, elementType(parameter)));
      return scalars.filter(({ scalar }) => !isFloat(scalar)).map(({ name }) => name);
    });
  }

  /** Whether it points to one struct that is only read. */
  holdsSettings(parameter: Parameter): boolean {
    const isStruct = this.open.context.probed.some(
      ({ type, slots }) => type === elementType(parameter) && slots.length > 1,
    );
    const uses = this.usage.uses.filter(({ object, array }) => object === parameter.name && !array);
    const isOnlyFirst = uses.every(({ index, mode }) => index.length === 0 && mode === "read");
    return kindOf(parameter) === "buffer" && isStruct && isOnlyFirst && (uses.length > 0 || this.isUnused(parameter));
  }

  private isUnused = (parameter: Parameter) => this.usage.uses.length > 0 && !isWritable(parameter);

  private namesOf(...roles: Role[]): string[] {
    return [...this.roles].flatMap(([name, role]) => (role && roles.includes(role) ? [name] : []));
  }

  private givenValue(path: string): number | undefined {
    const { parameters, given, context } = this.open;
    const [name, part] = path.split(".");
    const { value, expr } = given[parameters.findIndex((parameter) => parameter.name === name)] ?? {};
    if (expr !== undefined)
      return /\b(step|local[012])\b/.test(expr) ? undefined : Number(evaluate(expr, context.scope));
    const own =
      !part || typeof value !== "object" ? value : Array.isArray(value) ? value["xyzw".indexOf(part)] : value[part];
    return typeof own === "number" ? own : undefined;
  }

  /** The size that the user has settled already: by a parameter, by the launch or by a buffer. */
  private settled(dimensions: number, global?: number[]): number[] | undefined {
    const byRole = (...roles: Role[]) =>
      this.namesOf(...roles)
        .map((name) => this.givenValue(name) ?? 0)
        .find((value) => value > 0);
    const axes = AXES.slice(0, dimensions);
    const named = axes.map((axis) => (dimensions === 1 ? byRole("side", "total", axis) : byRole(axis)));
    // Where no parameter tells the other sides, the data is square.
    const isSquare = axes.filter((axis) => this.namesOf(axis).length > 0).length === 1;
    const side = byRole("side") ?? (isSquare ? named.find(Boolean) : undefined);
    if (side || named.some(Boolean))
      return named.map((size, at) => size ?? global?.[at] ?? side ?? DEFAULT_EXTENTS[dimensions - 1]?.[at] ?? 1);
    if (global?.length === dimensions) return global;
    for (const { parameter, measure } of this.given) {
      if (this.holdsSettings(parameter) || tableLengthOf(parameter.name, this.usage, this.roles)) continue;
      const { count, shape } = measure();
      if (shape?.length === dimensions) return shape;
      const root = Math.round(count ** (1 / dimensions));
      if (root ** dimensions === count) return axes.map(() => root);
    }
    return global && axes.map((_, at) => global[at] ?? DEFAULT_EXTENTS[dimensions - 1]?.[at] ?? 1);
  }
}
