import { withResolvers } from "../promises.ts";

let active = 0;
let started = 0;
let quiet = withResolvers<void>();

/** Counts the compilers at work in all pools, because they take the cores that a CPU device is timed on. */
export async function whileCompiling<Result>(work: Promise<Result>): Promise<Result> {
  if (active++ === 0) quiet = withResolvers();
  started++;
  try {
    return await work;
  } finally {
    if (--active === 0) quiet.resolve();
  }
}

const MOST_ATTEMPTS = 3;

/** Waits until no compiler runs, and measures again if one has started meanwhile. */
export async function withoutCompilers<Result>(measure: () => Promise<Result>): Promise<Result> {
  for (let attempt = 1; ; attempt++) {
    while (active > 0) await quiet.promise;
    const before = started;
    const result = await measure();
    if (started === before || attempt === MOST_ATTEMPTS) return result;
  }
}
