import { builtinLayout, Elements, encodeElement, formatScalar, slotAt, toValue } from "@clplay/experiment/data";
import { elementType, isWritable, kindOf, type ParameterKind } from "@clplay/experiment/plan";
import {
  type Argument,
  type BufferSpec,
  badInput,
  type ClDocument,
  type Layout,
  type NestedValue,
  type Parameter,
  toBase64,
} from "@clplay/protocol";
import { type Region, regionsOf, type SeenArgument } from "./arguments.ts";
import type { DataStore } from "./data-store.ts";
import type { Shot } from "./shot.ts";

/** What a build of the captured program has told of the kernel. */
export interface Signature {
  parameters?: Parameter[];
  layouts: Layout[];
}

const MOST_LISTED_VALUES = 64;

/** For a type of which only the size is known. */
const bytesLayout = (type: string, size: number): Layout => ({
  type,
  size,
  slots: Array.from({ length: size }, (_, offset) => ({
    path: size > 1 ? `[${offset}]` : "",
    scalar: "uchar",
    offset,
  })),
});

/** Without a signature, each guess makes the very call of clSetKernelArg that the application made. */
function kindFor({ pointer, sampler, sizeAlone }: SeenArgument, parameter?: Parameter): ParameterKind {
  if (parameter) return kindOf(parameter);
  return pointer ? "buffer" : sampler ? "sampler" : sizeAlone === undefined ? "value" : "local";
}

/** Numbers, if they give the same bytes back. -0, a NaN's payload and what lies in padding do not. */
function listedValue(bytes: Buffer, layout: Layout | undefined): NestedValue | undefined {
  if (layout?.size !== bytes.length || layout.slots.length > MOST_LISTED_VALUES) return undefined;
  const elements = new Elements(layout, Uint8Array.from(bytes));
  const values = layout.slots.map((_, at) => {
    const value = toValue(elements.get(at));
    return typeof value === "number" ? Number(formatScalar(value, slotAt(layout, at).scalar)) : value;
  });
  const stored: NestedValue = JSON.parse(JSON.stringify(values.length > 1 ? values : values[0]));
  try {
    return bytes.equals(encodeElement(stored, layout)) ? stored : undefined;
  } catch {
    return undefined;
  }
}

/** A launch's buffers, arguments and data files. Throws a clause where it cannot be said. */
export function setupOfShot(shot: Shot, { parameters, layouts }: Signature, store: DataStore) {
  const files: ClDocument["files"] = {};
  const buffers: [string, BufferSpec][] = [];
  const notes: string[] = [];
  /** Of the values whose types the compiler did not lay out. */
  const ownLayouts = new Map<string, Layout>();
  const layoutOf = (type: string) => builtinLayout(type) ?? layouts.find((layout) => layout.type === type);
  const nameAt = (index: number) => parameters?.[index]?.name ?? `arg${index}`;
  const args = shot.args.map((seen, index) => {
    const kind = kindFor(seen, parameters?.[index]);
    const pointer = kind === "buffer" || kind === "image" ? seen.pointer : undefined;
    return { ...seen, pointer, kind, index, parameter: parameters?.[index] };
  });
  const regions = regionsOf(args);
  const isChanged = (region: Region) =>
    (shot.after?.get(region) ?? shot.before?.get(region)) !== shot.before?.get(region);
  const changesAny = regions.some(isChanged);

  function addBuffer(region: Region): { name: string; size: number } {
    const name = nameAt(region.index);
    const users = args.filter(({ pointer }) => pointer?.region === region);
    const fits = (layout?: Layout) => layout && users.every(({ pointer }) => (pointer?.start ?? 0) % layout.size === 0);
    const types = region.image ? [] : users.flatMap(({ parameter }) => (parameter ? elementType(parameter) : []));
    const layout = types.map(layoutOf).find(fits);
    const size = layout?.size ?? 1;
    const count = Math.ceil(region.bytes / size);
    const dataFile = (side: "before" | "after") => {
      const path = shot[side]?.get(region) ?? "";
      files[`${name}-${side}.bin`] = { path: count * size > region.bytes ? store.padded(path, count * size) : path };
      return { file: `${name}-${side}.bin`, format: "raw" } as const;
    };
    const input = dataFile("before");
    // A replay must also leave alone what the application's launch did.
    const isKept = changesAny && region.mayChange && users.some(({ parameter }) => !parameter || isWritable(parameter));
    const expect = isChanged(region) ? dataFile("after") : isKept ? input : undefined;
    const { format: image, shape } = region.image ?? {};
    const form = image ? { image, shape } : { type: layout?.type ?? "uchar", count };
    buffers.push([name, { ...form, init: { kind: "file", ...input }, ...(expect && { expect }) }]);
    if (count * size > region.bytes)
      notes.push(`${name} has ${region.bytes} bytes, and zeros were added to make whole elements of ${layout?.type}.`);
    const twin = regions.find((other) => region.image && other !== region && other.root === region.root);
    if (twin) notes.push(`${name} shares its memory with ${nameAt(twin.index)} in the application, and not here.`);
    for (const { index, pointer } of users)
      if (pointer && pointer.start + pointer.bytes < region.bytes)
        notes.push(
          `${nameAt(index)} is a sub-buffer of ${pointer.bytes} bytes. Here it reaches to the end of the ${region.bytes} that it shares with others.`,
        );
    return { name, size };
  }
  const made = new Map(regions.map((region) => [region, addBuffer(region)]));

  function valueArgument(bytes: Buffer, name: string, parameter?: Parameter): Argument {
    const type = parameter ? elementType(parameter) : `bytes${bytes.length}`;
    const value = listedValue(bytes, layoutOf(type));
    if (value !== undefined) return { value };
    if (!layoutOf(type)) ownLayouts.set(type, bytesLayout(type, bytes.length));
    files[`${name}-value.bin`] = { base64: toBase64(bytes) };
    return { file: `${name}-value.bin`, format: "raw", ...(!parameter && { type }) };
  }

  function argumentOf({ kind, pointer, bytes, sizeAlone, sampler, index, parameter }: (typeof args)[number]): Argument {
    const buffer = pointer && made.get(pointer.region);
    if (buffer) return { buffer: buffer.name, ...(pointer.start > 0 && { offset: pointer.start / buffer.size }) };
    if (kind === "buffer" && !bytes?.some(Boolean)) return { buffer: null };
    if (kind === "local" && sizeAlone) return { localBytes: sizeAlone };
    if (kind === "sampler" && sampler) return { sampler };
    if (parameter?.type === "queue_t") throw badInput(`${nameAt(index)} is a device queue`);
    if (kind === "value" && bytes) return valueArgument(bytes, nameAt(index), parameter);
    throw badInput(`${nameAt(index)} is an object that an extension made`);
  }

  const launch = {
    kernel: shot.kernel.name,
    ...shot.sizes,
    args: args.map((seen) => ({ ...(parameters && { name: nameAt(seen.index) }), ...argumentOf(seen) })),
  };
  for (const { parameter, kind } of args) {
    const type = parameter && (kind === "buffer" || kind === "local") ? elementType(parameter) : undefined;
    if (type && !layoutOf(type) && !ownLayouts.has(type)) ownLayouts.set(type, bytesLayout(type, 1));
  }
  return { files, buffers: Object.fromEntries(buffers), launch, notes, changesAny, layouts: [...ownLayouts.values()] };
}
