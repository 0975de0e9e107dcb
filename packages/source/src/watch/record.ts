// What a watched kernel and its host agree on. The record is one buffer of 32-bit words: the header, a spare area for
// bad accesses, three words for each site, the entries, the marks of the blocks that were reached, and each launch's
// map of the bytes that it touched. What is no fault, such as a trace, goes into the notes: a buffer that its probe lays out.

export const HEADER = {
  logged: 0,
  flags: 1,
  /** Work-groups that have been watched. */
  groups: 2,
  /** The most laps of loops that one work-item has made, rounded down to a power of two. */
  laps: 3,
  /** The laps of all work-items, in units of `LAPS_PER_FUEL`. */
  fuel: 4,
  localSize: 5,
  groupCounts: 8,
} as const;

export const FLAGS = {
  /** A bad access that the guards around the buffers would not absorb. */
  wild: 1,
  /** The fuel ran out, and nothing after that counts. */
  gaveUp: 2,
  /** A work-item's loops were ended after many faults. */
  cutShort: 4,
  lostPointer: 8,
  /** Some global or local memory had no shadow. */
  unshadowed: 16,
  localUnshadowed: 128,
  /** There were more work-items or barriers than a shadow cell can tell apart. */
  outOfRange: 32,
  /** A conflict was put down to synchronisation by atomics and fences. */
  excused: 64,
} as const;

/** The components of the `uint16` that tells a watched kernel of its launch. */
export const LAUNCH = {
  firstRank: 0,
  endRank: 1,
  index: 2,
  step: 3,
  fuel: 4,
  localBytes: 5,
  globalBytes: 6,
  localSize: 7,
  /** In place of ranks: so many work-items from this one on, as records count them. */
  firstItem: 10,
  items: 11,
} as const;

/** Work-groups are watched in order of rank. The first, middle and last of each dimension come before all others. */
export const EDGE_RANKS = 27;
export const LAPS_PER_FUEL = 4096;
/** The ids of what is no object of the user's. */
export const [NULL_OBJECT, LOST_OBJECT] = [0, 1];
export const NO_SHADOW = 2 ** 40;
/** As clang's headers have them. A kernel's sampler arguments are described with the same bits. */
export const SAMPLER_BITS = { normalized: 1, addressed: 14 };
/** The size of the guards around a buffer in a plain run: a multiple of every device's alignment for sub-buffers. */
export const GUARD_BYTES = 16_384;

export const SPARE_WORD = 32;
export const SPARE_BYTES = 4096;
export const SITES_WORD = SPARE_WORD + SPARE_BYTES / 4;
/** The site, the work-item, the launch, the step, and four 64-bit details. */
export const ENTRY_WORDS = 12;
/** Beyond one entry for each site, which are for work-items earlier than the first to come. */
export const LOG_ENTRIES = 1024;

/** How many faults, the earliest work-item, and the greatest second detail. */
export const SITE_WORDS = 3;
/** Work-groups write to different copies of the marks, since cores that share a cache line wait for each other. */
export const MARK_STRIPES = 64;
export const stripeBytes = (marks: number) => 64 * Math.ceil(marks / 64);

export const entriesWord = (sites: number) => SITES_WORD + 4 * Math.ceil((SITE_WORDS * sites) / 4);
export const marksWord = (sites: number) => entriesWord(sites) + (sites + LOG_ENTRIES) * ENTRY_WORDS;
/** Without the maps. */
export const recordWords = ({ sites, marks }: WatchLayout) =>
  marksWord(sites) + (MARK_STRIPES * stripeBytes(marks)) / 4;

export function marksIn(record: Uint32Array, sites: number, marks: number): Set<number> {
  const bytes = new Uint8Array(record.slice(marksWord(sites)).buffer);
  return new Set([...bytes.keys()].filter((at) => bytes[at]).map((at) => at % stripeBytes(marks)));
}

/** The first fault of the earliest work-item at a site. */
export interface Fault {
  site: number;
  count: number;
  item: number;
  launch: number;
  step: number;
  details: [bigint, bigint, bigint, bigint];
  /** The greatest second detail below 2³² of all its faults. For a bad access, that is its offset. */
  furthest: number;
}

export function faultsIn(record: Uint32Array, sites: number): Fault[] {
  const entryAt = (index: number): Fault => {
    const at = entriesWord(sites) + index * ENTRY_WORDS;
    const [site = 0, item = 0, launch = 0, step = 0] = record.subarray(at);
    const [a = 0n, b = 0n, c = 0n, d = 0n] = new BigInt64Array(record.slice(at + 4, at + ENTRY_WORDS).buffer);
    const [count = 0, , furthest = 0] = record.subarray(SITES_WORD + SITE_WORDS * site);
    return { site, count, furthest, item, launch, step, details: [a, b, c, d] };
  };
  const logged = Array.from({ length: Math.min(record[HEADER.logged] ?? 0, LOG_ENTRIES) }, (_, at) => sites + at);
  const first = Array.from({ length: sites }, (_, site) => site).filter(
    (site) => record[SITES_WORD + SITE_WORDS * site],
  );
  const latestFirst = [...first, ...logged]
    .map(entryAt)
    .sort((a, b) => b.step - a.step || b.launch - a.launch || b.item - a.item);
  return [...new Map(latestFirst.map((fault) => [fault.site, fault])).values()].sort((a, b) => a.site - b.site);
}

/** What the host must know to launch a rewritten program. */
export interface WatchLayout {
  sites: number;
  marks: number;
  /** The bytes of a buffer that one cell of a map of touches stands for, or 0 with no such maps. */
  touchGrain: number;
  /** Bytes of shadow for each byte of writable global memory, and of a work-group's local memory. */
  shadow: { global: number; local: number };
  /** Whether work-groups may wait for each other, so that none can be left out. */
  needsAllGroups: boolean;
  /**
   * By the user's name. After its own arguments, a kernel takes the record, the global and the local shadow, the launch,
   * the notes, and for each parameter in `described` a `ulong4`: its size in bytes and its places in the shadow and in
   * the map of touches, or a sampler's bits.
   */
  kernels: [string, { name: string; described: number[]; localBytes: number }][];
}

/** A launch as it ran: the driver may have chosen the local size. */
export interface Geometry {
  kernel: string;
  local: number[];
  groups: number[];
  offset?: number[];
}

/** Records count work-items group by group. */
export function globalIdOf(item: number, { local, groups, offset }: Geometry): number[] {
  let rest = item;
  const take = (length: number) => {
    const index = rest % length;
    rest = Math.floor(rest / length);
    return index;
  };
  const [inGroup, group] = [local.map(take), groups.map(take)];
  return local.map((length, at) => (offset?.[at] ?? 0) + (group[at] ?? 0) * length + (inGroup[at] ?? 0));
}

/** The other way. */
export function itemOf(id: number[], { local, groups, offset }: Geometry): number {
  const from = local.map((_, at) => (id[at] ?? 0) - (offset?.[at] ?? 0));
  const digits = [
    ...local.map((length, at) => (from[at] ?? 0) % length),
    ...local.map((length, at) => Math.floor((from[at] ?? 0) / length)),
  ];
  return [...local, ...groups].reduceRight((rest, length, at) => rest * length + (digits[at] ?? 0), 0);
}
