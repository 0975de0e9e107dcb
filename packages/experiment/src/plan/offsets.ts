import type { BufferSpec, Setup, Size } from "@clplay/protocol";
import { entryOf } from "@clplay/protocol/records";
import { lacksSize } from "./buffers.ts";
import { allLaunches } from "./parameters.ts";

const added = (a: Size, b: Size) => (typeof a === "number" && typeof b === "number" ? a + b : `(${a}) + (${b})`);
const larger = (a: Size, b: Size) =>
  typeof a === "number" && typeof b === "number" ? Math.max(a, b) : `max(${a}, ${b})`;

/** A proposed size is what a kernel needs from its pointer on, so the buffer grows by the furthest offset into it. */
export function withRoomForOffsets(completed: Setup, given: Setup): Setup {
  const args = allLaunches(completed).flatMap((launch) => launch.args ?? []);
  function grown(name: string, spec: BufferSpec): BufferSpec {
    const offsets = args.flatMap(({ buffer, offset }) => (buffer === name && offset ? [offset] : []));
    const { shape: _shape, count, ...rest } = spec;
    if (offsets.length === 0 || count === undefined || !lacksSize(entryOf(given.buffers, name) ?? {})) return spec;
    return { ...rest, count: added(count, offsets.reduce(larger)) };
  }
  const buffers = Object.entries(completed.buffers).map(([name, spec]) => [name, grown(name, spec)]);
  return { ...completed, buffers: Object.fromEntries(buffers) };
}
