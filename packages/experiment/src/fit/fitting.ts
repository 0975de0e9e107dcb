import type { Diagnostic, Setup } from "@clplay/protocol";
import { growthFor } from "./growth.ts";
import type { Guesses } from "./guesses.ts";
import { mendsOfIdling } from "./inputs.ts";
import { mendsOfSkipping, mendsOfStrays } from "./mending.ts";
import { roundedUp, warningsOfRounding } from "./rounding.ts";
import { type Change, type Look, shareReached, workOf } from "./trial.ts";
import { mendsOfRange } from "./unlike.ts";
import { doubtOf } from "./wording.ts";

export const MOST_FITTING_RUNS = 5;
/** A stencil goes past its tile at each of its lines. */
const MOST_LINES = 3;

interface Trial<Seen> {
  look: Seen;
  changes: Change[];
}

/** Staying within bounds by doing next to nothing is no fit. */
function isBetter({ look }: Trial<Look>, { look: other }: Trial<Look>): boolean {
  if (!look.reach || !other.reach) return look.strays.length < other.strays.length;
  if (look.strays.length === other.strays.length) return workOf(look) > workOf(other);
  return look.strays.length < other.strays.length && 2 * shareReached(look) >= shareReached(other);
}

/** Searches for guesses with which the kernels stay within bounds and do their work. */
export class Fitting<Seen extends Look> {
  best: Trial<Seen>;
  /** Where the search goes on from. Growing a buffer is progress even if the kernel then gets to other faults. */
  private base: Trial<Seen>;
  private ofRounding: Diagnostic[] = [];
  private readonly tried = new Set<string>();

  constructor(
    private readonly guesses: Guesses,
    first: Seen,
  ) {
    this.best = this.base = { look: first, changes: [] };
    this.isNew(first.setup);
  }

  /** Makes one more watched run at most, and tells whether the search goes on. */
  async step(watch: (setup: Setup) => Promise<Seen | undefined>): Promise<boolean> {
    const { guesses, base } = this;
    const { look } = base;
    const growths = look.strays.map((stray) => growthFor(stray, look, guesses));
    const grown = growths.flatMap((change) => change ?? []);
    const stuck = look.strays.filter((_, at) => !growths[at]);
    const mends =
      look.strays.length > 0 || guesses.areReliedOn
        ? mendsOfStrays(stuck, look, guesses)
        : [
            mendsOfRange(look, guesses),
            ...(shareReached(look) < 0.5 ? mendsOfSkipping(look, guesses) : []),
            ...(look.isIdle ? mendsOfIdling(look, guesses) : []),
          ];
    // What is out of reach now may be near once a value is mended, so growing waits for that.
    for (const changes of [...mends, grown]) {
      const setup = changes.reduce((changed, { apply }) => apply(changed), look.setup);
      if (!this.isNew(setup)) continue;
      const seen = await watch(setup);
      if (!seen) return false;
      const trial = { look: seen, changes: [...base.changes, ...changes] };
      if (changes === grown || this.isProgress(trial, stuck.length)) this.base = trial;
      if (isBetter(trial, this.best)) this.best = trial;
      return true;
    }
    const larger = this.best.look.strays.length === 0 && roundedUp(this.best.look.setup, guesses);
    const seen = larger && (await watch(larger));
    if (seen) this.ofRounding = warningsOfRounding(seen, guesses);
    return false;
  }

  /** What staying within bounds rests on, where a fault of the kernel would look the same. */
  get proviso(): string | undefined {
    if (this.best.changes.some(({ told }) => told.severity === "warning"))
      return "It stays within bounds only since proposed arguments were changed: see the warnings.";
    return this.ofRounding.length > 0
      ? "It stays within bounds only at the proposed global size: see the warnings."
      : undefined;
  }

  /** What was changed and why, and which guesses to look at where faults remain. */
  get diagnostics(): Diagnostic[] {
    const { look, changes } = this.best;
    const told = new Map(changes.map((change) => [change.key, change.told]));
    const behind = look.strays.flatMap((stray) => this.guesses.behind(stray, look.setup));
    const all = [...told.values(), ...this.ofRounding];
    const isEarly = ({ message }: Diagnostic, at: number) =>
      all.slice(0, at).filter((other) => other.message === message).length < MOST_LINES;
    return [...all.filter(isEarly), ...doubtOf(behind, "No arguments were found that keep it within bounds.")];
  }

  private isNew(setup: Setup): boolean {
    const { size } = this.tried;
    return this.tried.add(JSON.stringify(setup)).size > size;
  }

  private isProgress(trial: Trial<Seen>, stuck: number): boolean {
    const { look } = trial;
    const left = look.strays.filter((stray) => !growthFor(stray, look, this.guesses)).length;
    const [share, before] = [shareReached(look), shareReached(this.base.look)];
    return left === stuck ? stuck === 0 && workOf(look) > workOf(this.base.look) : left < stuck && 2 * share >= before;
  }
}
