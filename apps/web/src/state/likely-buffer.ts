import type { BufferResult, Launch } from "@clplay/protocol";

/** The buffer to look at first: what is wrong, else what the document draws or checks, else what was written last. */
export function likelyBuffer(buffers: Record<string, BufferResult>, launches: Launch[] = []) {
  const entries = Object.entries(buffers);
  const passed = launches.flatMap(({ args = [] }) => args.map(({ buffer }) => buffer));
  const lastFirst = entries.toSorted(([a], [b]) => passed.lastIndexOf(b) - passed.lastIndexOf(a));
  return [
    ...entries.filter(([, { check }]) => check?.ok === false),
    ...entries.filter(([, { view }]) => view),
    ...entries.filter(([, { check }]) => check),
    ...lastFirst.filter(([, { changed }]) => changed !== "nothing"),
    ...lastFirst.filter(([, { writable }]) => writable),
    ...entries,
  ][0];
}
