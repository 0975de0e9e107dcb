// What a profiled kernel and its host agree on. Each launch has a part of one buffer: its counters, and then the cells of
// each sampled work-item.

/** Work-groups add to different copies of the counters, since cores that share a cache line wait for each other. */
export const COUNTER_STRIPES = 64;
/** The priority of the visit that it holds, how many visits it has had, and two words of what was seen. */
export const CELL_WORDS = 4;
/** An access's second word has the address's bits from 32 to 47, then the space, then the size. */
export const [SPACE_SHIFT, BYTES_SHIFT] = [16, 19];

export interface TallyLayout {
  launches: number;
  counters: number;
  /** Of one work-item. The first holds its number, plus one. */
  cells: number;
  items: number;
}

export const stripeWords = ({ counters }: TallyLayout) => 16 * Math.ceil(counters / 8);
export const cellsWord = (layout: TallyLayout) => COUNTER_STRIPES * stripeWords(layout);
export const launchWords = (layout: TallyLayout) => cellsWord(layout) + layout.items * layout.cells * CELL_WORDS;

export function countersIn(words: Uint32Array, layout: TallyLayout, launch: number): number[] {
  return Array.from({ length: layout.counters }, (_, counter) => {
    let total = 0;
    for (let stripe = 0; stripe < COUNTER_STRIPES; stripe++) {
      const at = launch * launchWords(layout) + stripe * stripeWords(layout) + 2 * counter;
      total += (words[at] ?? 0) + (words[at + 1] ?? 0) * 2 ** 32;
    }
    return total;
  });
}

/** One visit of some lanes to a place, together. */
export interface Visit {
  /** How many of that place's visits it stands for. */
  weight: number;
  /** The number of the work-item in lane 0. */
  firstItem: number;
  /** A condition's outcome stands in place of the address. `above` is the whole second word but for the address's bits. */
  lanes: { lane: number; address: number; above: number }[];
}

/** Where in a work-item's cells a place keeps its visits. */
export interface Cells {
  first: number;
  count: number;
}

/** The sampled work-items that would run in step, as the words at which their cells start. */
export function warpsIn(words: Uint32Array, layout: TallyLayout, launch: number, groupSize: number, lanes: number) {
  const warps = new Map<number, { lane: number; start: number }[]>();
  for (let index = 0; index < layout.items; index++) {
    const start = launch * launchWords(layout) + cellsWord(layout) + index * layout.cells * CELL_WORDS;
    if (!words[start]) continue;
    const lane = (index % groupSize) % lanes;
    const firstItem = (words[start] ?? 0) - 1 - lane;
    if (!warps.get(firstItem)?.push({ lane, start })) warps.set(firstItem, [{ lane, start }]);
  }
  return warps;
}

/** A visit with the highest priority in one lane's cell has it in that of each lane that took part, so it is whole. */
export function visitsTo({ first, count }: Cells, words: Uint32Array, warps: ReturnType<typeof warpsIn>): Visit[] {
  const visits: Visit[] = [];
  for (const [firstItem, members] of warps) {
    for (let cell = first; cell < first + count; cell++) {
      const visit: Visit = { weight: 0, firstItem, lanes: [] };
      let highest = 0;
      for (const { lane, start } of members) {
        const at = start + cell * CELL_WORDS;
        const priority = words[at] ?? 0;
        visit.weight = Math.max(visit.weight, words[at + 1] ?? 0);
        if (priority > highest) visit.lanes.length = 0;
        highest = Math.max(highest, priority);
        if (priority === 0 || priority < highest) continue;
        const high = words[at + 3] ?? 0;
        const address = (words[at + 2] ?? 0) + (high & 0xffff) * 2 ** 32;
        visit.lanes.push({ lane, address, above: high & ~0xffff });
      }
      if (highest > 0) visits.push(visit);
    }
  }
  return visits;
}
