import type { Argument, BufferSpec, Kernel, Launch, Parameter, Setup, Size } from "@clplay/protocol";
import { isFloat, product, slotAt } from "../data/index.ts";
import { lacksSize, planBuffer, sizeOf } from "./buffers.ts";
import { layoutIn, type PlanContext } from "./context.ts";
import { Habits } from "./habits.ts";
import { withLocalSize } from "./launches.ts";
import { elementType, isWritable, kindOf } from "./parameters.ts";

const DEFAULT_EXTENTS = [[1024], [64, 64], [16, 16, 16]];
const DEFAULT_GROUPS = [[64], [8, 8], [4, 4, 4]];

/** What an integer parameter's name says that it is. Names are tested in lower case, without underscores. */
const ROLES = [
  ["zero", /offset|^off|^(start|first|begin|base|origin)|^[xyz]0$|^(in|out|roi|r)?[xy]$|^(min|low)/],
  ["width", /width|^([io]?w|wd|nx|sizex|[nm]?cols|numcols|columns|numcolumns)$/],
  ["height", /height|^([io]?h|ht|ny|sizey|[nm]?rows|numrows)$/],
  ["depth", /depth|^(nz|sizez)$/],
  ["pitch", /stride|pitch|^ld[a-z]?$/],
  ["repeats", /iter|steps|repeat|rounds/],
  ["side", /^([nmk]|dim|size|side)$/],
  ["total", /^(num|n(elem|item|point|pixel|part|bod|sample|val))|(count|len|length|size|total|elements)$/],
] as const;

const roleOf = ({ name }: Parameter) =>
  ROLES.find(([, pattern]) => pattern.test(name.toLowerCase().replaceAll("_", "")))?.[0];
const roundUp = (value: number, step: number) => Math.ceil(value / step) * step;
const powerOfTwoBelow = (value: number) => 2 ** Math.floor(Math.log2(Math.max(1, value)));

/** Fills in what one launch leaves open, so that sizes, buffers and parameters such as `n` agree with each other. */
export class Proposal {
  readonly global: Size[];
  readonly local?: Size[];
  private readonly habits: Habits;
  /** The size of the data: a line, a grid or a volume. */
  private readonly extent: number[];
  private readonly groupSize: number;

  constructor(
    private readonly kernel: Kernel,
    private readonly parameters: Parameter[],
    private readonly given: (Argument | undefined)[],
    launch: Launch,
    private readonly buffers: Setup["buffers"],
    private readonly context: PlanContext,
  ) {
    this.habits = new Habits(kernel.name, context);
    const [width, height] = ["width", "height"].map((role) =>
      this.integers().find((parameter) => roleOf(parameter) === role),
    );
    const imageDimensions = Math.max(0, ...parameters.map(({ type }) => Number(/^image(\d)d/.exec(type)?.[1] ?? 0)));
    const dimensions =
      launch.global?.length ?? launch.local?.length ?? (this.habits.dimensions || imageDimensions || 1);
    const local =
      launch.local?.map((size) => sizeOf(size, context.scope)) ??
      kernel.requiredWorkGroupSize?.slice(
        0,
        Math.max(dimensions, kernel.requiredWorkGroupSize.findLastIndex((size) => size > 1) + 1),
      );
    const dataDimensions = Math.max(dimensions, imageDimensions, width && height ? 2 : 1);
    const known = this.knownExtent(launch, dataDimensions, local);
    this.extent =
      known ?? (DEFAULT_EXTENTS[dataDimensions - 1] ?? []).map((size, at) => roundUp(size, local?.[at] ?? 1));
    const isFlat = dimensions === 1 && width && height && this.habits.walksGrid(width.name, height.name);
    const covered = isFlat
      ? [product(this.extent)]
      : Array.from({ length: local?.length ?? dimensions }, (_, at) => this.extent[at] ?? 1);
    const global = launch.global
      ? this.globalSizes(launch.global, local)
      : covered.map((size, at) => roundUp(size, local?.[at] ?? 1));
    const needsGroup = this.habits.usesGroups || parameters.some((parameter) => kindOf(parameter) === "local");
    const group = local ?? (needsGroup && !launch.global ? this.proposeGroup(global) : undefined);
    this.global = launch.global ?? global;
    this.local =
      launch.local ?? group ?? (needsGroup && given.includes(undefined) ? this.proposeGroup(global) : undefined);
    this.groupSize = product(group ?? this.proposeGroup(global));
  }

  /** Adds a buffer where the parameter needs one. */
  argumentFor(parameter: Parameter): Argument {
    const { name } = parameter;
    const kind = kindOf(parameter);
    if (kind === "sampler")
      return { name, sampler: { normalized: false, addressing: "clamp_to_edge", filter: "nearest" } };
    if (kind === "local")
      return { name, localBytes: this.groupSize * layoutIn(this.context, elementType(parameter)).size };
    if (kind === "value") return { name, value: this.valueFor(parameter) };
    // A buffer of the parameter's name is meant for it: that is how launches come to share buffers.
    if (!Object.hasOwn(this.buffers, name))
      this.buffers[name] = kind === "image" ? this.imageFor(parameter) : this.bufferFor(parameter);
    return { name, buffer: name };
  }

  /** Gives a size to a buffer whose content brings none. */
  sized(spec: BufferSpec, parameter: Parameter): BufferSpec {
    const { count, shape } = spec.image ? this.imageFor(parameter) : this.bufferFor(parameter);
    return { ...spec, ...(count && { count }), ...(shape && { shape }) };
  }

  private globalSizes(sizes: Size[], local: number[] = []): number[] {
    return sizes.map((size) => sizeOf(size, withLocalSize(this.context.scope, local)));
  }

  private integers(): Parameter[] {
    return this.parameters.filter((parameter) => kindOf(parameter) === "value" && this.isInteger(parameter));
  }

  private isInteger(parameter: Parameter): boolean {
    const layout = layoutIn(this.context, elementType(parameter));
    return layout.slots.length === 1 && !isFloat(slotAt(layout, 0).scalar);
  }

  /** The size that the user has settled already: by a parameter, by a buffer or by the launch. */
  private knownExtent(launch: Launch, dimensions: number, local?: number[]): number[] | undefined {
    const byRole = (...roles: string[]) => {
      const value = this.given.find(
        (argument, at) => argument && this.parameters[at] && roles.includes(roleOf(this.parameters[at]) ?? ""),
      )?.value;
      return typeof value === "number" && value > 0 ? value : undefined;
    };
    const named =
      dimensions === 1
        ? [byRole("side", "total")]
        : ["width", "height", "depth"].slice(0, dimensions).map((role) => byRole(role) ?? byRole("side"));
    if (named.some(Boolean)) return named.map((size, at) => size ?? DEFAULT_EXTENTS[dimensions - 1]?.[at] ?? 1);
    const global = launch.global && this.globalSizes(launch.global, local);
    if (global?.length === dimensions) return global;
    const names = this.parameters.map(
      (parameter, at) => this.given[at]?.buffer ?? (this.given[at] ? "" : parameter.name),
    );
    for (const [name, spec] of names.flatMap((name) =>
      Object.entries(this.buffers).filter(([known]) => known === name),
    )) {
      if (lacksSize(spec)) continue;
      const { count, shape } = planBuffer(name, spec, this.context);
      if (shape?.length === dimensions) return shape;
      const side = Math.round(count ** (1 / dimensions));
      if (side ** dimensions === count) return Array.from({ length: dimensions }, () => side);
    }
    return global && [...global, 64, 64].slice(0, dimensions);
  }

  private proposeGroup(global: number[]): number[] {
    const { tile } = this.habits;
    const wanted = tile?.length === global.length ? tile : (DEFAULT_GROUPS[global.length - 1] ?? []);
    let room = this.kernel.workGroupSize;
    return global.map((size, at) => {
      let length = powerOfTwoBelow(Math.min(wanted[at] ?? 1, room, this.context.device.maxWorkItemSizes[at] ?? 1));
      while (size % length !== 0) length /= 2;
      room = Math.floor(room / length);
      return length;
    });
  }

  private valueFor(parameter: Parameter): number {
    if (!this.isInteger(parameter))
      return /^(dt|delta|eps)/i.test(parameter.name) ? 0.01 : /^(a|alpha|scale|factor)$/i.test(parameter.name) ? 2 : 1;
    const [width = 1, height = 1, depth = 1] = this.extent;
    const total = product(this.extent);
    const values = {
      zero: 0,
      width,
      height: this.extent.length > 1 ? height : width,
      depth,
      pitch: this.extent.length > 1 ? width : 1,
      repeats: 16,
      side: width,
      total,
    };
    const role = roleOf(parameter);
    const { size } = layoutIn(this.context, elementType(parameter));
    return Math.min(role ? values[role] : 1, 2 ** (size * 8 - 1) - 1);
  }

  private bufferFor(parameter: Parameter): BufferSpec {
    const layout = layoutIn(this.context, elementType(parameter));
    const factors = this.habits.indexFactors(parameter.name).map((word) => {
      const at = this.parameters.findIndex(({ name }) => name === word);
      const other = this.parameters[at];
      // In a grid, multiplying by the width is how a row is found, and the extent has room for that.
      if (other)
        return this.extent.length === 1 && this.integers().includes(other)
          ? Number(this.given[at]?.value ?? this.valueFor(other))
          : 1;
      return Number(word) <= 16 ? Number(word) : 1;
    });
    const wanted = product(this.extent) * factors.reduce((most, factor) => Math.max(most, factor || 1), 1);
    const { maxConstantBytes, maxAllocationBytes } = this.context.device;
    const count = Math.min(
      wanted,
      Math.floor((parameter.space === "constant" ? maxConstantBytes / 4 : maxAllocationBytes) / layout.size) || 1,
    );
    const isOutput =
      isWritable(parameter) &&
      (this.habits.onlyWrites(parameter.name) || /^(out|dst|dest|result)/i.test(parameter.name));
    const shape = this.extent.length > 1 && count === product(this.extent) ? { shape: this.extent } : {};
    return { type: layout.type, count, ...shape, init: { kind: isOutput ? "zero" : "ramp" } };
  }

  private imageFor(parameter: Parameter): BufferSpec {
    const suffix = new RegExp(`_image(ui|i|f|h)\\s*\\(\\s*${parameter.name}\\b`).exec(this.context.source)?.[1];
    const channelType = suffix === "ui" ? "UNSIGNED_INT8" : suffix === "i" ? "SIGNED_INT32" : "FLOAT";
    const shape = this.extent.slice(0, parameter.type === "image3d_t" ? 3 : 2);
    return {
      image: { order: "RGBA", channelType },
      shape,
      init: { kind: parameter.access === "write_only" ? "zero" : "random" },
    };
  }
}
