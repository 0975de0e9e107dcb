// The size that a buffer's indices imply. Only strides count: `x[i + 1]` says no more than `x[i]`, so that an index
// that is off by one still lies outside.
import { constantIn, elementOf, isCounter, isParameter, type Term, type Use } from "@clplay/source/usage";
import { product } from "../data/index.ts";
import type { Extent } from "./extent.ts";
import { countsGuarding, toldLengthsOf, usesIn } from "./told-lengths.ts";

/** A table that data indexes has an entry for each value of a byte. */
const TABLE = 256;
/** A stride that needs more elements than this, and many times the data, is taken for a fault. */
const PLAUSIBLE = 2 ** 24;
const MOST_SQUARE = 2 ** 28;

export const usesOf = ({ usage }: Extent, name: string) => usesIn(usage, name);

const mostElements = ({ sizes }: Extent) =>
  Math.max(PLAUSIBLE, 16 * product(sizes), Math.min(MOST_SQUARE, Math.max(...sizes) ** 2));

/** The stride of a term such as `3 * i` or `row * k`, and how many times it is taken. */
function rowsOf({ factor, names }: Term, extent: Extent): [stride: number, count: number] | undefined {
  const [counter, ...others] = names.filter(isCounter);
  const stride = extent.valueOfSum([{ factor: 1, names: names.filter((name) => !isCounter(name)) }]);
  const count = counter && others.length === 0 && extent.reachOf(counter);
  const isLikely = stride && count && factor > 0 && stride * factor * count <= mostElements(extent);
  return isLikely ? [stride * factor, count] : undefined;
}

function lengthOf({ index, from }: Use, extent: Extent): number {
  const fixed = constantIn(index);
  if (fixed !== undefined) return fixed < TABLE ? Math.floor(fixed) + 1 : 1;
  const plane = Math.ceil(Math.max(0, ...index.map((term) => product(rowsOf(term, extent) ?? [0]))));
  const shift = extent.valueOfSum(index.filter(({ names }) => names.length > 0 && names.every(isParameter))) ?? 0;
  const isByData = from.some((name) => usesOf(extent, name).length > 0);
  // As in `planes[2 * n + i]`.
  const planes = plane * (1 + Math.max(0, Math.floor(shift / Math.max(1, plane))));
  return Math.max(planes <= mostElements(extent) ? planes : plane, isByData ? TABLE : 1);
}

/** Whether its elements end loops, as the starts of a sparse matrix's rows do. */
export const endsLoops = ({ usage }: Pick<Extent, "usage">, name: string) =>
  Object.entries(usage.limits).some(
    ([counter, [limit]]) => counter.startsWith("@count") && limit?.some(({ names }) => names.includes(elementOf(name))),
  );

function toldLengthOf(name: string, extent: Extent): number | undefined {
  const lengths = toldLengthsOf(name, extent.usage, extent.roles)?.map((sum) => extent.valueOfSum(sum) ?? Infinity);
  const length = lengths && Math.max(1, ...lengths);
  return length && length <= mostElements(extent) ? length : undefined;
}

/**
 * A matrix that is indexed as `a[row * k + i]` has a shape of its own. A buffer has room for the launch's data, unless the
 * kernel is told its length and no other launch takes it.
 */
export function footprintOf(name: string, extent: Extent, isShared = false): { count: number; shape: number[] } {
  const uses = usesOf(extent, name);
  const matrices = uses
    .flatMap(({ index }) => index.filter(({ factor, names }) => factor === 1 && names.some(isParameter)))
    .map((term) => rowsOf(term, extent) ?? [0])
    .filter(([width = 0]) => width > 1)
    .sort((a, b) => product(b) - product(a));
  const shape = (extent.sizes.length === 2 && matrices[0]) || extent.sizes;
  const hasEnd = endsLoops(extent, name) && uses.some(({ index }) => index.some(({ names }) => names.length === 0));
  const told = isShared ? undefined : toldLengthOf(name, extent);
  if (told) return { count: told + Number(hasEnd), shape: told === product(shape) ? shape : [] };
  const count = uses.reduce((most, use) => Math.max(most, lengthOf(use, extent)), product(shape));
  return { count: count + Number(hasEnd), shape };
}

/** The length of the shortest object that a buffer's elements are indices into. */
export function indexedLength(name: string, extent: Extent): number {
  return extent.usage.uses.reduce((least, use) => {
    const { object, array, index } = use;
    // Only elements that reach such a test's limit show whether it is right.
    if (countsGuarding(use, extent.usage, extent.roles).length > 0) return least;
    const term = index.find(({ names }) => names.includes(elementOf(name)));
    const stride = term && extent.valueOfSum([{ ...term, names: term.names.filter(isParameter) }]);
    if (!stride || stride < 0) return least;
    return Math.min(least, Math.max(1, Math.floor((array?.length ?? footprintOf(object, extent).count) / stride)));
  }, Infinity);
}
