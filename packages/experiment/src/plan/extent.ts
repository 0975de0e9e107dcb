import type { Argument, Kernel, Launch, Parameter, Setup } from "@clplay/protocol";
import { isFloat, product, slotAt } from "../data/index.ts";
import { evaluate } from "../expression/index.ts";
import { lacksSize, planBuffer, sizeOf } from "./buffers.ts";
import { layoutIn, type PlanContext } from "./context.ts";
import { LaunchClues } from "./launch-clues.ts";
import { withLocalSize } from "./launches.ts";
import { elementType, kindOf } from "./parameters.ts";
import { AXES, type Role, roleByName } from "./roles.ts";

const DEFAULT_EXTENTS = [[1024], [64, 64], [16, 16, 16]];
const DEFAULT_GROUPS = [[64], [8, 8], [4, 4, 4]];

const roundUp = (value: number, step: number) => Math.ceil(value / step) * step;
const powerOfTwoBelow = (value: number) => 2 ** Math.floor(Math.log2(Math.max(1, value)));

/** One launch, as far as the user has settled it. */
export interface OpenLaunch {
  kernel: Kernel;
  parameters: Parameter[];
  given: (Argument | undefined)[];
  launch: Launch;
  buffers: Setup["buffers"];
  context: PlanContext;
}

/** The size of a launch's data, and the launch sizes and integer parameters that agree with it. */
export class Extent {
  readonly clues: LaunchClues;
  /** A line, a grid or a volume. */
  readonly sizes: number[];
  readonly global: number[];
  /** The local size, where the launch has or needs one. */
  readonly group?: number[];
  private readonly roles = new Map<string, Role | undefined>();

  constructor(private readonly open: OpenLaunch) {
    const { kernel, parameters, launch, context } = open;
    const clues = new LaunchClues(kernel.name, context);
    this.clues = clues;
    const required = kernel.requiredWorkGroupSize;
    const imageDimensions = Math.max(0, ...parameters.map(({ type }) => Number(/^image(\d)d/.exec(type)?.[1] ?? 0)));
    const dimensions =
      (launch.global ?? launch.local)?.length ??
      Math.max(clues.dimensions || imageDimensions || 1, (required?.findLastIndex((size) => size > 1) ?? 0) + 1);
    const local = launch.local?.map((size) => sizeOf(size, context.scope)) ?? required?.slice(0, dimensions);
    const global = launch.global?.map((size) => sizeOf(size, withLocalSize(context.scope, local)));
    const limits = this.findRoles(dimensions);
    const [width, height, depth] = AXES.map((axis) => this.namesOf(axis)[0]);
    const dataDimensions = Math.max(dimensions, imageDimensions, width && height ? (depth ? 3 : 2) : 1);
    this.sizes =
      this.settled(dataDimensions, global) ??
      (DEFAULT_EXTENTS[dataDimensions - 1] ?? []).map((size, at) => roundUp(size, local?.[at] ?? 1));
    const isFlat = dimensions === 1 && width && height && clues.walksGrid(width, height);
    const covered = (at: number) => (isFlat ? product(this.sizes) : (this.valueOf(limits[at]) ?? this.sizes[at] ?? 1));
    this.global = global ?? limits.map((_, at) => roundUp(covered(at), local?.[at] ?? 1));
    const needsGroup = clues.usesGroups || parameters.some((parameter) => kindOf(parameter) === "local");
    const isOpen = !global || open.given.includes(undefined);
    this.group = local ?? (needsGroup && isOpen ? this.proposeGroup() : undefined);
  }

  /** An integer parameter's value, given or proposed. */
  valueOf(name = ""): number | undefined {
    if (!this.roles.has(name)) return undefined;
    const [width = 1, height = width, depth = 1] = this.sizes;
    const values: Record<Role, number> = {
      zero: 0,
      width,
      height,
      depth,
      pitch: this.sizes.length > 1 ? width : 1,
      repeats: 16,
      group: this.group?.[0] ?? 1,
      side: width,
      total: product(this.sizes),
    };
    const role = this.roles.get(name);
    return this.givenValue(name) ?? (role ? values[role] : 1);
  }

  /** How far a variable of the kernel counts. */
  reachOf(variable: string): number | undefined {
    const axis = [0, 1, 2].find((at) => this.clues.idOf(at) === variable);
    return this.valueOf(this.clues.limitOf(variable)) ?? (axis === undefined ? undefined : this.global[axis]);
  }

  /** A parameter that a work-item's id is held against is that dimension's size. Returns those of the dimensions. */
  private findRoles(dimensions: number): (string | undefined)[] {
    const { parameters, context } = this.open;
    for (const parameter of parameters.filter((other) => kindOf(other) === "value")) {
      const layout = layoutIn(context, elementType(parameter));
      if (layout.slots.length === 1 && !isFloat(slotAt(layout, 0).scalar))
        this.roles.set(parameter.name, roleByName(parameter));
    }
    return AXES.slice(0, dimensions).map((axis, at) => {
      const name = this.clues.limitOf(this.clues.idOf(at)) ?? "";
      if (!this.roles.has(name)) return undefined;
      const role = this.roles.get(name);
      if (AXES.some((other) => other === role)) return name;
      const isSize = role === "side" || role === "total" || (role === undefined && this.namesOf(axis).length === 0);
      if (!isSize) return undefined;
      if (dimensions > 1 || !role) this.roles.set(name, dimensions > 1 ? axis : "total");
      return name;
    });
  }

  private namesOf(...roles: Role[]): string[] {
    return [...this.roles].flatMap(([name, role]) => (role && roles.includes(role) ? [name] : []));
  }

  private givenValue(name: string): number | undefined {
    const { parameters, given, context } = this.open;
    const { value, expr } = given[parameters.findIndex((parameter) => parameter.name === name)] ?? {};
    if (expr === undefined) return typeof value === "number" ? value : undefined;
    return /\b(step|local[012])\b/.test(expr) ? undefined : Number(evaluate(expr, context.scope));
  }

  /** The size that the user has settled already: by a parameter, by the launch or by a buffer. */
  private settled(dimensions: number, global?: number[]): number[] | undefined {
    const { parameters, given, buffers, context } = this.open;
    const byRole = (...roles: Role[]) =>
      this.namesOf(...roles)
        .map((name) => this.givenValue(name) ?? 0)
        .find((value) => value > 0);
    const axes = AXES.slice(0, dimensions);
    const named = axes.map((axis) => (dimensions === 1 ? byRole("side", "total", axis) : byRole(axis)));
    const side = byRole("side");
    if (side || named.some(Boolean))
      return named.map((size, at) => size ?? global?.[at] ?? side ?? DEFAULT_EXTENTS[dimensions - 1]?.[at] ?? 1);
    if (global?.length === dimensions) return global;
    for (const [at, parameter] of parameters.entries()) {
      const name = given[at] ? given[at].buffer : parameter.name;
      const spec = name && Object.hasOwn(buffers, name) ? buffers[name] : undefined;
      if (!name || !spec || lacksSize(spec)) continue;
      const { count, shape } = planBuffer(name, spec, context);
      if (shape?.length === dimensions) return shape;
      const root = Math.round(count ** (1 / dimensions));
      if (root ** dimensions === count) return axes.map(() => root);
    }
    return global && axes.map((_, at) => global[at] ?? DEFAULT_EXTENTS[dimensions - 1]?.[at] ?? 1);
  }

  private proposeGroup(): number[] {
    const { global, clues, open } = this;
    const wanted = clues.tile?.length === global.length ? clues.tile : (DEFAULT_GROUPS[global.length - 1] ?? []);
    let room = open.kernel.workGroupSize;
    return global.map((size, at) => {
      let length = powerOfTwoBelow(Math.min(wanted[at] ?? 1, room, open.context.device.maxWorkItemSizes[at] ?? 1));
      while (size % length !== 0) length /= 2;
      room = Math.floor(room / length);
      return length;
    });
  }
}
