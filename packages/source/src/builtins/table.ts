export interface Builtin {
  name: string;
  kind: "function" | "type" | "qualifier" | "keyword" | "constant";
  /** One overload of a function, or how an attribute is written. `gentype` stands for a scalar or vector type. */
  signature?: string;
  summary: string;
  /** The version, feature or extension that provides it. Without this, it is part of OpenCL C 1.2 and later. */
  needs?: string;
  /** Seldom wanted, so completion ranks it last. */
  rare?: true;
}

export type Traits = Pick<Builtin, "needs" | "rare">;

/** Makes entries from `{ signature: summary }`. */
export function functions(rows: Record<string, string>, traits: Traits = {}): Builtin[] {
  return Object.entries(rows).map(([signature, summary]) => {
    const name = signature.slice(0, signature.indexOf("(")).replace(/.*\W/, "");
    return { name, kind: "function", signature, summary, ...traits };
  });
}

/** Makes entries from `{ names: summary }`, where names that share a summary have a space between them. */
export function named(kind: Builtin["kind"], rows: Record<string, string>, traits: Traits = {}): Builtin[] {
  return Object.entries(rows).flatMap(([names, summary]) =>
    names.split(" ").map((name) => ({ name, kind, summary, ...traits })),
  );
}

/** Expands a family: one call of `members` for each row of a table. */
export function each<Value>(table: Record<string, Value>, members: (key: string, value: Value) => Builtin[]) {
  return Object.entries(table).flatMap(([key, value]) => members(key, value));
}
