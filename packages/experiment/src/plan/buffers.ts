import type { BufferInfo, BufferSpec, ImageFormat, Launch, Layout, Setup, Size } from "@clplay/protocol";
import { badInput } from "@clplay/protocol/errors";
import { formatBytes } from "@clplay/protocol/limits";
import { type Content, type Fill, generatedContent, pixelType, product, valuesContent } from "../data/index.ts";
import {
  checkPacked,
  type DataFile,
  type DataReference,
  formatOf,
  isNormalized,
  layoutOfDataFile,
  readDataFile,
  splitArrayName,
  unpacked,
} from "../data-files/index.ts";
import { evaluate, type Scope } from "../expression/index.ts";
import { about, layoutIn, type PlanContext } from "./context.ts";
import { checkImageShape, isOneRow } from "./images.ts";
import { launchesOfAnyProgram } from "./parameters.ts";

export interface PlannedBuffer extends BufferInfo {
  name: string;
  spec: BufferSpec;
  image?: ImageFormat;
  fill: Fill;
  /** Where `expect` gives values or a file. */
  fillExpected?: Fill;
  /** What was left out of its files. */
  notes: string[];
}

export function sizeOf(size: Size, scope: Scope, least = 1): number {
  const value = typeof size === "number" ? size : Number(evaluate(size, scope));
  if (value < least || !Number.isSafeInteger(value))
    throw badInput(
      `the size ${typeof size === "number" ? size : `"${size}", which is ${value},`} must be from ${least} to 2^53`,
    );
  return value;
}

export const lacksSize = ({ count, shape, init, expect }: BufferSpec) =>
  count === undefined && !shape && init?.kind !== "values" && init?.kind !== "file" && !expect?.values && !expect?.file;

const fromDataFile = <Result>({ file }: DataReference, context: PlanContext, read: (data: DataFile) => Result) =>
  about(file, () => read(context.openFile(splitArrayName(file).file)));

/** A `void *` says nothing of its values, so their file does. Types are told apart by name, and a record has none. */
function typeOfFile(name: string, reference: DataReference | undefined, context: PlanContext) {
  const layout = reference && fromDataFile(reference, context, (data) => layoutOfDataFile(data, reference));
  return layout && { ...layout, type: layout.type || `record of ${name}` };
}

/** The bytes of the one scalar, vector or struct that a file holds. */
export const valueInFile = (reference: DataReference, layout: Layout, context: PlanContext) =>
  fromDataFile(reference, context, (data) => {
    const { count, fill } = readDataFile(data, reference, { layout, count: 1 });
    if (count !== 1) throw badInput(`it holds ${count} values of the type ${layout.type}, and the kernel takes one`);
    const bytes = new Uint8Array(layout.size);
    fill(bytes, 0);
    return bytes;
  });

/** Whether it is written is left for the launches to say. */
export function planBuffer(name: string, spec: BufferSpec, context: PlanContext): PlannedBuffer {
  return about(`Buffer ${name}`, () => {
    const { image, init = { kind: "zero" }, expect, view } = spec;
    const type = image ? pixelType(image) : spec.type;
    if (!type) throw badInput("it needs a type");
    const input = init.kind === "file" ? init : undefined;
    const wanted = expect?.file ? { file: expect.file, format: expect.format } : undefined;
    const layout = (type === "void" && typeOfFile(name, input ?? wanted, context)) || layoutIn(context, type);
    checkPacked({ layout, view });
    const target = { layout, order: image?.order, normalized: isNormalized(image) };
    const ownShape = spec.shape?.map((size) => sizeOf(size, context.scope));
    const ownCount = spec.count === undefined ? ownShape && product(ownShape) : sizeOf(spec.count, context.scope);
    const notes: string[] = [];
    const fromFile = (reference: DataReference, count?: number) => {
      const read = fromDataFile(reference, context, (data) =>
        readDataFile(data, reference, {
          ...(formatOf(reference) === "png" ? unpacked({ ...target, view }) : target),
          count,
        }),
      );
      if (read.note) notes.push(`Buffer ${name}: ${reference.file}: ${read.note}.`);
      return read;
    };
    const content: Content = init.kind === "file" ? fromFile(init, ownCount) : generatedContent(init, layout);
    const expected = expect?.values
      ? valuesContent(expect.values, layout)
      : wanted && fromFile(wanted, ownCount ?? content.count);
    const count = ownCount ?? content.count ?? expected?.count;
    if (!count) throw badInput("it needs a count above 0");
    const shapeOfFile = content.shape ?? (expected?.count === count ? expected.shape : undefined);
    const shape = ownShape ?? (isOneRow(image) ? [count] : shapeOfFile);
    if (image) checkImageShape(image, shape);
    if ((content.count ?? count) !== count)
      throw badInput(`it has ${count} elements, but its input has ${content.count}`);
    if (shape && product(shape) !== count)
      throw badInput(`its shape ${shape.join("×")} does not have its count of ${count} elements`);
    if (init.kind === "file" && formatOf(init) === "png" && shape?.length === 2 && shape[0] !== content.shape?.[0])
      throw badInput(`its shape is ${shape.join("×")}, but ${init.file} is ${content.shape?.join("×")}`);
    if ((expected?.count ?? count) !== count)
      throw badInput(`it has ${count} elements, but expect has ${expected?.count}`);
    const [bytes, most] = [count * target.layout.size, context.device.maxAllocationBytes];
    if (bytes > most)
      throw badInput(
        `its ${formatBytes(bytes)} are over the device's limit of ${formatBytes(most)} for one buffer (CL_DEVICE_MAX_MEM_ALLOC_SIZE)`,
      );
    // Listed values are checked against their type only as they are written.
    const named =
      (fill: Fill): Fill =>
      (...args) =>
        about(`Buffer ${name}`, () => fill(...args));
    return {
      name,
      spec,
      ...target,
      count,
      shape,
      image,
      view,
      writable: false,
      notes,
      fill: named(content.fill),
      fillExpected: expected && named(expected.fill),
    };
  });
}

export const bytesOf = ({ layout, count }: BufferInfo) => layout.size * count;

export const infoOf = ({ layout, count, shape, order, normalized, view, writable }: BufferInfo): BufferInfo => ({
  layout,
  count,
  shape,
  order,
  normalized,
  view,
  writable,
});

export const dataFilesOf = (buffers: Setup["buffers"], launches: Launch[] | undefined) =>
  [
    ...Object.values(buffers).flatMap(({ init, expect }) => [
      init?.kind === "file" ? init.file : undefined,
      expect?.file,
    ]),
    ...launchesOfAnyProgram({ buffers, launches: launches ?? [] }).flatMap(({ args = [] }) =>
      args.map(({ file }) => file),
    ),
  ].flatMap((name) => (name === undefined ? [] : splitArrayName(name).file));

/** A clause about "it", the file. */
export const describeMissingFile = (name: string) =>
  `it is not among the document's files. In a document on disk, add ${JSON.stringify(name)}: { "path": ${JSON.stringify(name)} } to "files"`;
