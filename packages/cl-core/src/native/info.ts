import { type Command, type CommandArguments, call, type Handle, OpenClError } from "./api.ts";

type InfoCommand = Extract<Command, `clGet${string}Info`>;
type Subject<Name extends InfoCommand> =
  CommandArguments<Name> extends [...infer Head, unknown, unknown, unknown] ? Head : never;

/** Asks for the size of an answer, then for the answer. */
export function query<Name extends InfoCommand>(name: Name, ...subject: Subject<Name>): Buffer {
  const ask = (size: number, value: Buffer | null, sizeOut: BigUint64Array | null) =>
    call(name, ...([...subject, size, value, sizeOut] as unknown as CommandArguments<Name>));
  const size = new BigUint64Array(1);
  ask(0, null, size);
  const value = Buffer.alloc(Number(size[0]));
  if (value.length > 0) ask(value.length, value, null);
  return value;
}

export function asText(value: Buffer): string {
  const end = value.indexOf(0);
  return value.toString("utf8", 0, end < 0 ? value.length : end);
}

export const asNumber = (value: Buffer) => (value.length >= 8 ? Number(value.readBigUInt64LE()) : value.readUInt32LE());

/** Cuts an answer into entries of one size. */
export const asEntries = (value: Buffer, size: number) =>
  Array.from({ length: Math.floor(value.length / size) }, (_, at) => value.subarray(at * size, (at + 1) * size));

export const asSizes = (value: Buffer) => asEntries(value, 8).map(asNumber);

/** For what a driver may lack, such as a query of a later OpenCL version. */
export function unlessRefused<Value>(ask: () => Value): Value | undefined {
  try {
    return ask();
  } catch (error) {
    if (error instanceof OpenClError) return undefined;
    throw error;
  }
}

/** Counts objects, then fetches them. */
export function listHandles(
  list: (capacity: number, handles: BigUint64Array | null, count: Uint32Array | null) => void,
): Handle[] {
  const count = new Uint32Array(1);
  list(0, null, count);
  const handles = new BigUint64Array(count[0] ?? 0);
  if (handles.length > 0) list(handles.length, handles, null);
  return [...handles];
}
