export function median(samples: number[]): number {
  const sorted = samples.toSorted((a, b) => a - b);
  return ((sorted[(sorted.length - 1) >> 1] ?? Number.NaN) + (sorted[sorted.length >> 1] ?? Number.NaN)) / 2;
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The median of each measurement. They take turns, so that a slow moment of the machine falls on all alike. */
export async function inTurns<const Measures extends (() => Promise<number>)[]>(rounds: number, ...measures: Measures) {
  const samples = measures.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [at, measure] of measures.entries()) samples[at]?.push(await measure());
  }
  return samples.map(median) as { [At in keyof Measures]: number };
}
