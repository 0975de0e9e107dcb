import type { Argument, BufferSpec, Parameter } from "@clplay/protocol";
import { isFloat, product, slotAt } from "../data/index.ts";
import { layoutIn } from "./context.ts";
import { Extent, type OpenLaunch } from "./extent.ts";
import { imageOf } from "./images.ts";
import { elementType, isWritable, itemsPerElement, kindOf, suits } from "./parameters.ts";

/** Room around a work-group's tile, for a kernel that reads its neighbours. */
const HALO = 16;
/** A histogram's size does not follow the launch, so it has at least one bin for each value of a byte. */
const BINS = 256;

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
    const { group = [1], clues } = this.extent;
    const size = this.layoutOf(parameter).size * itemsPerElement(parameter);
    const share =
      this.open.context.device.localMemoryBytes /
      this.open.parameters.filter((other) => kindOf(other) === "local").length;
    const hasHalo = clues.widensGroup && product(group.map((length) => length + HALO)) * size <= share;
    return [...group.map((_, at) => (hasHalo ? `(local${at} + ${HALO})` : `local${at}`)), size].join(" * ");
  }

  private valueFor(parameter: Parameter): number {
    const layout = this.layoutOf(parameter);
    const value = this.extent.valueOf(parameter.name);
    if (value !== undefined) return Math.min(value, 2 ** (layout.size * 8 - 1) - 1);
    if (!layout.slots.every(({ scalar }) => isFloat(scalar))) return 1;
    return /^(dt|delta|eps)/i.test(parameter.name) ? 0.01 : /^(a|alpha|scale|factor)$/i.test(parameter.name) ? 2 : 1;
  }

  /** A matrix that is indexed as `a[row * k + i]` has a shape of its own. */
  private shapeFor({ name }: Parameter): number[] {
    const { extent } = this;
    const shapes = extent.clues.indexProducts(name).flatMap(([variable, pitch]) => {
      const [width, height] = [extent.valueOf(pitch), extent.reachOf(variable)];
      return width && height && width > 1 ? [[width, height]] : [];
    });
    return (extent.sizes.length === 2 && shapes.sort((a, b) => product(b) - product(a))[0]) || extent.sizes;
  }

  private bufferFor(parameter: Parameter): BufferSpec {
    const { extent } = this;
    const layout = this.layoutOf(parameter);
    const shape = this.shapeFor(parameter);
    const factors = extent.clues.indexFactors(parameter.name).map((word) => {
      // In a grid, multiplying by the width is how a row is found, and the shape has room for that.
      if (extent.valueOf(word) !== undefined) return shape.length === 1 ? (extent.valueOf(word) ?? 1) : 1;
      return Number(word) <= 16 ? Number(word) : 1;
    });
    const wanted =
      product(shape) * factors.reduce((most, factor) => Math.max(most, factor), itemsPerElement(parameter));
    const least = extent.clues.countsInto(parameter.name) ? BINS : 1;
    const { maxConstantBytes, maxAllocationBytes } = this.open.context.device;
    const room = parameter.space === "constant" ? maxConstantBytes / 4 : maxAllocationBytes;
    const count = Math.min(Math.max(wanted, least), Math.floor(room / layout.size) || 1);
    const isOutput =
      isWritable(parameter) &&
      (extent.clues.onlyWrites(parameter.name) || /^(out|dst|dest|result)/i.test(parameter.name));
    // A struct's integers are sizes, flags and indices more often than data, and 1 is safe as any of them.
    const isRecord = layout.slots.some(({ scalar }) => scalar !== slotAt(layout, 0).scalar) && !isWritable(parameter);
    if (isRecord && extent.clues.readsOnlyFirst(parameter.name))
      return { type: layout.type, count: 1, init: { kind: "constant", value: 1 } };
    return {
      type: layout.type,
      count,
      ...(shape.length > 1 && count === product(shape) && { shape }),
      init: { kind: isOutput ? "zero" : "ramp" },
    };
  }

  private imageFor(parameter: Parameter): BufferSpec {
    const suffix = this.extent.clues.imageSuffix(parameter.name);
    const channelType = suffix === "ui" ? "UNSIGNED_INT8" : suffix === "i" ? "SIGNED_INT32" : "FLOAT";
    return {
      ...imageOf(parameter, channelType, this.extent.sizes),
      init: { kind: parameter.access === "write_only" ? "zero" : "random" },
    };
  }
}
