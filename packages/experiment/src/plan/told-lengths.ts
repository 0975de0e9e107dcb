// The length that a kernel's parameters give a buffer, as `nw` does for `w[j]` where `j < nw`. A buffer that had room to
// spare would hide an index that is off by one.
import {
  constantIn,
  isCounter,
  isParameter,
  type Sum,
  type Term,
  times,
  type Usage,
  type Use,
} from "@clplay/source/usage";
import { isCount, isSize, type Role, type Roles, roleByName } from "./roles.ts";

const namesIn = (sum: Sum) => sum.flatMap(({ names }) => names);

/** As an index, `iter` is no count. */
const isLength = (role?: Role) => isCount(role) && role !== "repeats";

/** Data may be divided by any count, so only a name such as `bins` says that it is a table's. */
const countsBins = (name: string, roles: Roles) => roles.has(name) && roleByName(name) === "entries";

export const usesIn = ({ uses }: Usage, name: string) => uses.filter(({ object, array }) => object === name && !array);

/** Nothing for a counter that goes as far as the launch, a radius or the data takes it. */
function limitsOf(counter: string, { limits }: Usage, roles: Roles): Sum[] {
  const all = limits[counter] ?? [];
  if (counter.startsWith("@global_id"))
    return all.filter((sum) => namesIn(sum).length > 0 && namesIn(sum).every((name) => isSize(roles.get(name))));
  const isTold = (sum: Sum) => namesIn(sum).every((name) => isCount(roles.get(name)));
  return counter.startsWith("@count") && all[0] && isTold(all[0]) ? all.filter(isTold) : [];
}

/** For `w[j]`, `a[row * k + i]` and `w[nw - j]`. */
function lengthsByCounters(index: Sum, usage: Usage, roles: Roles): Sum[] | undefined {
  const terms = index.filter(({ factor, names }) => factor > 0 && names.length > 0);
  const lengthsOf = ({ factor, names }: Term): Sum[] => {
    const [counter, ...others] = names.filter(isCounter);
    const stride = [{ factor, names: names.filter((name) => !isCounter(name)) }];
    if (others.length > 0 || !namesIn(stride).every((name) => roles.has(name))) return [];
    if (counter) return limitsOf(counter, usage, roles).map((limit) => times(stride, limit));
    return terms.length === 1 && names.every((name) => isLength(roles.get(name))) ? [stride] : [];
  };
  const lengths = terms.map(lengthsOf);
  return terms.length > 0 && lengths.every(({ length }) => length > 0) ? lengths.flat() : undefined;
}

/** The counts that the kernel itself holds an index from its data against, as in `if (v < bins) hist[v]++`. */
export function countsGuarding({ from }: Use, usage: Usage, roles: Roles): string[] {
  const data = from.filter((name) => usesIn(usage, name).length > 0);
  const tests = usage.tests.filter((test) => !test.isEquality && test.from.some((name) => data.includes(name)));
  return tests.flatMap((test) => test.from).filter((name) => countsBins(name, roles));
}

/** For `hist[(int)(x * bins)]` and `hist[min(v, bins)]`, but not for a cell of a grid. */
function lengthsByData(use: Use, usage: Usage, roles: Roles): Sum[] | undefined {
  const own = use.from.filter((name) => countsBins(name, roles));
  const [count, other] = new Set(own.length > 0 ? own : countsGuarding(use, usage, roles));
  const terms = use.index.filter(({ names }) => names.length > 0);
  if (!count || other || namesIn(terms).some((name) => name.startsWith("@"))) return undefined;
  if (terms.every(({ names }) => names.includes(count))) return [[{ factor: 1, names: [count] }]];
  const [only, second] = terms;
  if (!only || second || only.factor < 0) return undefined;
  const stride = only.names.filter((name) => isParameter(name) && roles.has(name));
  return [[{ factor: Math.max(1, only.factor), names: [count, ...stride] }]];
}

/**
 * The buffer is as long as the longest of these. Nothing, unless all its indices are accounted for. A length that is
 * only in the source does not count, since a sweep may change it.
 */
export function toldLengthsOf(name: string, usage: Usage, roles: Roles): Sum[] | undefined {
  const all = usesIn(usage, name).map((use) => {
    const fixed = constantIn(use.index);
    if (fixed !== undefined) return [[{ factor: Math.floor(fixed) + 1, names: [] }]];
    return lengthsByCounters(use.index, usage, roles) ?? lengthsByData(use, usage, roles);
  });
  const lengths = all.flatMap((some) => some ?? []);
  return !all.includes(undefined) && namesIn(lengths.flat()).length > 0 ? lengths : undefined;
}

/** For a table, whose length has nothing to do with the launch's: the term that gives that length. */
export function tableLengthOf(name: string, usage: Usage, roles: Roles): Term | undefined {
  const terms = (toldLengthsOf(name, usage, roles) ?? []).flat().filter(({ names }) => names.length > 0);
  const isTable = terms.every(({ names }) => names.every((other) => roles.get(other) === "entries"));
  return isTable ? terms.sort((a, b) => b.names.length - a.names.length || b.factor - a.factor)[0] : undefined;
}
