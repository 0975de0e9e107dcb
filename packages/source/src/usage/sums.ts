import { type Sum, type Term, UNKNOWN } from "./usage.ts";

const MOST_TERMS = 32;
const MOST_NAMES = 6;

export const constant = (factor: number): Sum => (factor === 0 ? [] : [{ factor, names: [] }]);
export const named = (name: string): Sum => [{ factor: 1, names: [name] }];

export const constantIn = (sum: Sum) =>
  sum.every(({ names }) => names.length === 0) ? (sum[0]?.factor ?? 0) : undefined;

export function plus(...sums: Sum[]): Sum {
  const terms = new Map<string, Term>();
  for (const { factor, names } of sums.flat())
    terms.set(names.join(), { names, factor: factor + (terms.get(names.join())?.factor ?? 0) });
  const sum = [...terms.values()].filter(({ factor }) => factor !== 0);
  const isWieldy = ({ factor, names }: Term) => Number.isFinite(factor) && names.length <= MOST_NAMES;
  return sum.length <= MOST_TERMS && sum.every(isWieldy) ? sum : named(UNKNOWN);
}

export const times = (a: Sum, b: Sum): Sum =>
  plus(
    a.flatMap((left) =>
      b.map((right) => ({ factor: left.factor * right.factor, names: [...left.names, ...right.names].sort() })),
    ),
  );

export const minus = (a: Sum, b: Sum) => plus(a, times(b, constant(-1)));

export const valueOfSum = (sum: Sum, lookUp: (name: string) => number) =>
  sum.reduce((total, { factor, names }) => total + names.reduce((all, name) => all * lookUp(name), factor), 0);
