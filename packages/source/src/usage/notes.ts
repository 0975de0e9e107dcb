import type { Node } from "../tree/nodes.ts";
import { constant, constantIn, minus, named, plus, times } from "./sums.ts";
import { elementOf, isCounter, isParameter, noUsage, type Sum, type Use } from "./usage.ts";
import { counts, derived, unknown, type Value } from "./values.ts";

/** Gathers a `Usage` from what the tracer comes across. */
export class Notes {
  readonly usage = noUsage();
  private readonly seen = new Set<string>();
  private counters = 0;

  /** A new unknown that takes all values below a limit. */
  counter(limit: Sum | undefined, ...sources: Value[]): Value {
    const name = `@count${this.counters++}`;
    if (limit) this.usage.limits[name] = [limit];
    return derived(named(name), ...sources);
  }

  /** Gives what is read there. */
  access(node: Node, { object, sum, from }: Value, mode: Use["mode"]): Value {
    if (!object) return unknown({ sum, from });
    this.add(this.usage.uses, { object: object.name, at: node.start, mode, index: sum, from });
    return { sum: named(elementOf(object.name)), from: [object.name] };
  }

  subscript(node: Node, object: string, array: Use["array"], { sum, from }: Value): void {
    if (constantIn(sum) === undefined)
      this.add(this.usage.uses, { object, at: node.start, mode: "read", index: sum, from, array });
  }

  test(node: Node, a: Value, b: Value, isEquality: boolean): void {
    const { sum, from } = derived(minus(a.sum, b.sum), a, b);
    if (from.length > 0) this.add(this.usage.tests, { at: node.start, difference: sum, isEquality, from });
  }

  /** Only the leading part of a limit is kept: `i + 1 < n` and `i <= n` both say that the data has `n` elements. */
  bound(value: Value, limit: Value, isInclusive = false): void {
    const [term, ...others] = value.sum.filter(({ names }) => names.some(isCounter));
    const [name] = term?.names ?? [];
    if (!term || !name || others.length > 0 || term.names.length > 1 || term.factor <= 0 || counts(limit)) return;
    const leading =
      constantIn(limit.sum) === undefined
        ? limit.sum.filter(({ factor, names }) => factor > 0 && names.length > 0)
        : plus(limit.sum, constant(Number(isInclusive)));
    const { limits } = this.usage;
    if (leading.length > 0) limits[name] = [...(limits[name] ?? []), times(leading, constant(1 / term.factor))];
    const slack = constantIn(minus(minus(limit.sum, leading), minus(value.sum, [term])));
    if (name.startsWith("@global_id") && slack !== undefined && slack + Number(isInclusive) > 0) {
      const reached = this.usage.reachedLimits ?? {};
      const names = [...(reached[name] ?? []), ...leading.flatMap((part) => part.names)];
      this.usage.reachedLimits = { ...reached, [name]: names };
    }
  }

  division(a: Value, b: Value): void {
    if (counts(a)) this.usage.divisors.push(...b.sum.flatMap(({ names }) => names.filter(isParameter)));
  }

  /** A helper is traced at each of its calls, mostly to the same effect. */
  private add<Item>(list: Item[], item: Item): void {
    const key = JSON.stringify(item);
    if (!this.seen.has(key)) list.push(item);
    this.seen.add(key);
  }
}
