/** A local variable, or one of the two kinds of memory whose parts may overlap unseen. */
export type Storage = object;

export const ARRAYS: Storage = {};
export const REFERENCES: Storage = {};

export interface Effects {
  reads: readonly Storage[];
  writes: readonly Storage[];
  /** Whether an operator writes. A call's writes are complete when it returns, but an operator's are not. */
  assigns?: boolean;
}

export const PURE: Effects = { reads: [], writes: [] };

export function merge(...all: Effects[]): Effects {
  const real = all.filter((effects) => effects !== PURE);
  if (real.length < 2) return real[0] ?? PURE;
  return {
    reads: [...new Set(real.flatMap(({ reads }) => reads))],
    writes: [...new Set(real.flatMap(({ writes }) => writes))],
    assigns: real.some(({ assigns }) => assigns),
  };
}

const disturbs = (a: Effects, b: Effects) => a.writes.some((at) => b.reads.includes(at) || b.writes.includes(at));

export const orderMatters = (a: Effects, b: Effects) => disturbs(a, b) || disturbs(b, a);
