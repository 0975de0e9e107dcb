import type { Configuration, Size, TuneSpec } from "@clplay/protocol";
import { badInput } from "@clplay/protocol/errors";
import { product, randomWord } from "../data/index.ts";
import { evaluate, type Scope } from "../expression/index.ts";
import { sizeOf, withLocalSize } from "../plan/index.ts";

const DEFAULT_BUDGET = 100;
const MOST_ENUMERATED = 200_000;

interface Space {
  spec: TuneSpec;
  /** Sizes may be expressions of the defines; null leaves the launch as it is. */
  locals: (Size[] | null)[];
  /** The launch's own, which the constraints see where it is left as it is. */
  ownLocal?: Size[];
  scope: Scope;
}

/** The configurations to try: all that the constraints allow or, past the budget, the same sample of them each time. */
export function configurationsOf({ spec, locals, ownLocal, scope }: Space): {
  configurations: Configuration[];
  spaceSize: number;
} {
  const axes = Object.entries(spec.defines ?? {});
  const total = product([locals.length, ...axes.map(([, values]) => values.length)]);
  const { constraints = [], budget = DEFAULT_BUDGET } = spec;

  /** `choose` picks one of so many values, for the local size and then for each define from the last. */
  function configurationAt(choose: (count: number) => number): Configuration[] {
    const sizes = locals[choose(locals.length)];
    const defines = Object.fromEntries(
      axes
        .toReversed()
        .map(([name, values]) => [name, String(values[choose(values.length)])])
        .reverse(),
    );
    const own: Scope = (name) => (Object.hasOwn(defines, name) ? defines[name] : scope(name));
    const local = (sizes ?? ownLocal)?.map((size) => sizeOf(size, own, 0));
    const isAllowed =
      !local?.includes(0) && constraints.every((constraint) => evaluate(constraint, withLocalSize(own, local)) !== 0n);
    return isAllowed ? [{ defines, local: (sizes && local) ?? null }] : [];
  }

  const looked = Math.min(total, MOST_ENUMERATED);
  const found = new Map<string, Configuration>();
  let draws = 0;
  for (let index = 0; index < looked; index++) {
    let rest = index;
    const inOrder = (count: number) => {
      const choice = rest % count;
      rest = Math.floor(rest / count);
      return choice;
    };
    for (const configuration of configurationAt(total > looked ? (count) => randomWord(0, draws++) % count : inOrder))
      found.set(JSON.stringify(configuration), configuration);
  }
  if (found.size === 0) throw badInput("The constraints rule out every configuration.");
  const all = [...found.values()];
  const sample = new Set([...all.keys()].sort((a, b) => randomWord(1, a) - randomWord(1, b)).slice(0, budget));
  return {
    configurations: all.filter((_, at) => sample.has(at)),
    spaceSize: Math.round((all.length * total) / looked),
  };
}
