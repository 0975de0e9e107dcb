import type { Argument, BufferSpec, Init, Parameter } from "@clplay/protocol";
import { entryOf } from "@clplay/protocol/records";
import { SCALAR_BYTES } from "@clplay/source/tree";
import { constantIn, isCounter, isParameter, type Use } from "@clplay/source/usage";
import { isFloat, product } from "../data/index.ts";
import { layoutIn } from "./context.ts";
import { Extent, scalarsOf } from "./extent.ts";
import { endsLoops, footprintOf, indexedLength, usesOf } from "./footprint.ts";
import { imageOf } from "./images.ts";
import type { OpenLaunch } from "./open-launch.ts";
import { elementType, isWritable, itemsPerElement, kindOf, suits } from "./parameters.ts";
import { floatByName } from "./roles.ts";
import { randomBeside } from "./seeds.ts";

/** Room around a work-group's tile, for a kernel that reads its neighbours. */
const HALO = 16;

/** Fills in the arguments that one launch leaves open, so that buffers and parameters such as `n` agree. */
export class Proposal {
  readonly extent: Extent;

  constructor(private readonly open: OpenLaunch) {
    this.extent = new Extent(open);
  }

  /** Adds a buffer where the parameter needs one. */
  argumentFor(parameter: Parameter): Argument {
    const { name } = parameter;
    const { buffers } = this.open;
    const kind = kindOf(parameter);
    if (kind === "sampler")
      return { name, sampler: { normalized: false, addressing: "clamp_to_edge", filter: "nearest" } };
    if (kind === "local") return { name, localBytes: this.localBytesFor(parameter) };
    if (kind === "value") return { name, value: this.valueFor(parameter) };
    // A buffer of the parameter's name is meant for it: that is how launches come to share buffers.
    let buffer = name;
    for (let count = 2; Object.hasOwn(buffers, buffer) && !suits(buffers[buffer] ?? {}, parameter); count++)
      buffer = `${name}${count}`;
    if (!Object.hasOwn(buffers, buffer)) buffers[buffer] = this.memoryFor(parameter);
    return { name, buffer };
  }

  /** What a parameter would get if the document had no buffer for it. */
  memoryFor(parameter: Parameter): BufferSpec {
    return kindOf(parameter) === "image" ? this.imageFor(parameter) : this.bufferFor(parameter);
  }

  private layoutOf(parameter: Parameter) {
    return layoutIn(this.open.context, elementType(parameter));
  }

  /** An expression, so that it follows the local size when that is edited or swept. */
  private localBytesFor(parameter: Parameter): string {
    const { group = [1] } = this.extent;
    // As in `tile[x + 1] = …`: the group's own elements are moved aside. Only reading there may be a fault, and is left to show.
    const widensGroup = usesOf(this.extent, parameter.name).some(({ index, mode }) =>
      index.some(
        ({ factor, names }) =>
          factor > 0 &&
          (mode !== "read" || names.some(isParameter)) &&
          !names.some((name) => isCounter(name) || name === "?"),
      ),
    );
    const size = this.layoutOf(parameter).size * itemsPerElement(parameter);
    const share =
      this.open.context.device.localMemoryBytes /
      this.open.parameters.filter((other) => kindOf(other) === "local").length;
    const hasHalo = widensGroup && product(group.map((length) => length + HALO)) * size <= share;
    return [...group.map((_, at) => (hasHalo ? `(local${at} + ${HALO})` : `local${at}`)), size].join(" * ");
  }

  /** One number where that will do for all of a vector or a struct. */
  private valueFor(parameter: Parameter): number | number[] {
    const values = scalarsOf(parameter, this.layoutOf(parameter)).map(({ name, scalar }) =>
      isFloat(scalar)
        ? floatByName(name)
        : Math.min(this.extent.valueOf(name) ?? 1, 2 ** (SCALAR_BYTES[scalar] * 8 - 1) - 1),
    );
    return new Set(values).size > 1 ? values : (values[0] ?? 1);
  }

  /** Whether a read is of a counter, as in `n[0]++`, or of a bin, as in `hist[x[i]] += 1`. */
  private isTally({ object, at, index, from }: Use): boolean {
    const { extent } = this;
    const writes = usesOf(extent, object).filter(({ mode }) => mode !== "read");
    const place = constantIn(index);
    if (place !== undefined) return writes.some((write) => constantIn(write.index) === place);
    const isByData = from.some((name) => name !== object && usesOf(extent, name).length > 0);
    return isByData && writes.some((write) => write.at === at);
  }

  /** A ramp is also a valid list of indices, and one that makes no two work-items meet. */
  private initFor(parameter: Parameter, count: number): Init {
    const { name } = parameter;
    const uses = usesOf(this.extent, name);
    const isOutput = uses.length > 0 && uses.every((use) => use.mode !== "read" || this.isTally(use));
    if (isWritable(parameter) && (isOutput || /^(out|dst|dest|result)/i.test(name))) return { kind: "zero" };
    const { slots } = this.layoutOf(parameter);
    const values = Math.min(count * slots.length, ...slots.map(({ scalar }) => 256 ** SCALAR_BYTES[scalar]));
    const length = indexedLength(name, this.extent);
    if (length >= values || endsLoops(this.extent, name)) return { kind: "ramp" };
    // Fractions, as for `hist[(int)(x * bins)]`, stay below their `max`.
    const least = Number(slots.every(({ scalar }) => isFloat(scalar)));
    const max = Math.max(least, Math.min(length, Math.ceil(values / 2)) - 1);
    return { ...randomBeside(this.open.buffers), min: 0, max };
  }

  private bufferFor(parameter: Parameter): BufferSpec {
    const { type, size } = this.layoutOf(parameter);
    if (this.extent.holdsSettings(parameter))
      return { type, count: 1, init: { kind: "constant", value: this.valueFor(parameter) } };
    const { shape, count: indexed } = footprintOf(parameter.name, this.extent, this.open.isShared(parameter));
    const wanted = Math.max(indexed, product(shape) * itemsPerElement(parameter));
    const { maxConstantBytes, maxAllocationBytes } = this.open.context.device;
    const room = parameter.space === "constant" ? maxConstantBytes / 4 : maxAllocationBytes;
    const count = Math.min(wanted, Math.floor(room / size) || 1);
    const hasShape = shape.length > 1 && count === product(shape);
    return { type, count, ...(hasShape && { shape }), init: this.initFor(parameter, count) };
  }

  private imageFor(parameter: Parameter): BufferSpec {
    const suffix = entryOf(this.extent.usage.pixels, parameter.name);
    const channelType = suffix === "ui" ? "UNSIGNED_INT8" : suffix === "i" ? "SIGNED_INT32" : "FLOAT";
    return {
      ...imageOf(parameter, channelType, this.extent.sizes),
      init: parameter.access === "write_only" ? { kind: "zero" } : randomBeside(this.open.buffers),
    };
  }
}
