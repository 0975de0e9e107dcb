/**
 * A product of a number and some unknowns. An unknown is a parameter (`n`, `roi.width`), a work-item function with its
 * dimension (`@global_id0`), a counter (`@count12`), an element of a buffer (`[name]`) or anything else (`?`).
 */
export interface Term {
  factor: number;
  names: string[];
}
export type Sum = Term[];

/** A place where a kernel, or a helper on its behalf, reads or writes a parameter or indexes an array. */
export interface Use {
  object: string;
  /** Where it starts in the preprocessed text. */
  at: number;
  mode: "read" | "write" | "atomic";
  /** In elements of the object. */
  index: Sum;
  /** The parameters that the index is worked out from. */
  from: string[];
  /** For an array whose length is in the source. */
  array?: { length: number; isLocal: boolean };
}

/** A condition, as `difference` held against 0. */
export interface Test {
  at: number;
  difference: Sum;
  isEquality: boolean;
  from: string[];
}

/** What a kernel does with its parameters and its ids. It only shapes proposals, so it may be rough. */
export interface Usage {
  /** How many dimensions it asks about; 0 if none. */
  dimensions: number;
  usesGroups: boolean;
  /** What each id or counter is held against, in the order of the source. */
  limits: Record<string, Sum[]>;
  /** The parameters that an id is let equal, as by `i <= n`. */
  reachedLimits?: Record<string, string[]>;
  /** Whether it launches kernels itself. */
  enqueues?: boolean;
  /** The parameters that go into a root, a logarithm or the base of a power. */
  positives?: string[];
  /** The parameters that an id is divided by. */
  divisors: string[];
  /** What each image is read or written as: `f`, `i`, `ui` or `h`. */
  pixels: Record<string, string>;
  /** The lengths of its first local array, the fastest-varying first. */
  tile?: number[];
  uses: Use[];
  tests: Test[];
}

export const noUsage = (): Usage => ({
  dimensions: 0,
  usesGroups: false,
  limits: {},
  divisors: [],
  pixels: {},
  uses: [],
  tests: [],
});

export const UNKNOWN = "?";
export const elementOf = (buffer: string) => `[${buffer}]`;
export const isCounter = (name: string) => /^@(count|\w+_id)/.test(name);
export const isParameter = (name: string) => /^\w/.test(name);
export const idOf = (kind: "global" | "local" | "group", axis: number) => `@${kind}_id${axis}`;
