import { badInput } from "@clplay/protocol/errors";
import { parse, type Reading, type Scope, type Term, tokensOf } from "./parse.ts";

export type { Scope, Term };

function quoting<Result>(text: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw badInput(`"${text.slice(0, 100)}" is not an integer expression: ${(error as Error).message}`);
  }
}

/** Works out an integer expression as C would. Nothing in it is ever run as code. */
export const evaluate = (text: string, scope: Scope, onCut?: () => void): bigint =>
  quoting(text, () => parse(text, { scope, onCut })());

/** Reads a sweep's constraint once, to be asked for each value of the variables whether it holds. */
export function constraintFrom(text: string, reading: Omit<Reading, "isConstraint">): () => boolean {
  const term = quoting(text, () => parse(text, { ...reading, isConstraint: true }));
  return () => quoting(text, term) !== 0n;
}

/** The names in an expression, and those in their own texts. */
export function namesIn(text: string, scope: Scope): Set<string> {
  const own = (of: string) => tokensOf(of).filter((token) => /^[A-Za-z_]/.test(token));
  const names = new Set(own(text));
  for (const name of names) for (const inner of own(scope(name) ?? "")) names.add(inner);
  return names;
}

export const scopeOf = (...tables: (ReadonlyMap<string, string> | Record<string, string | number>)[]): Scope => {
  const names = new Map(tables.flatMap((table) => (table instanceof Map ? [...table] : Object.entries(table))));
  return (name) => names.get(name)?.toString();
};
