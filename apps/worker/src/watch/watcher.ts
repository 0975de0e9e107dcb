import { product } from "@clplay/experiment/data";
import type { PlannedLaunch } from "@clplay/experiment/plan";
import type { WatchedLaunch } from "@clplay/jobs/watch";
import { EDGE_RANKS, FLAGS, HEADER, recordWords } from "@clplay/source/watch/record";
import type { RewrittenKernels } from "./rewritten.ts";
import { TouchMap } from "./touches.ts";

/** A few work-groups leave most of a GPU idle, so a round says little about one much larger. */
const MOST_GROWTH = 16;

/** Launches rewritten kernels a round of work-groups at a time, for as long as it may. */
export class Watcher {
  readonly launches: WatchedLaunch[] = [];
  /** The time of each launch that was last watched whole. */
  private readonly lastMs: (number | undefined)[] = [];
  private readonly touches: TouchMap[] = [];

  constructor(readonly kernels: RewrittenKernels) {
    const { layout } = kernels.job;
    if (layout.touchGrain === 0) return;
    const start = 4 * recordWords(layout);
    for (const launch of kernels.loaded.plan.launches)
      this.touches.push(new TouchMap(launch, this.touches.at(-1)?.end ?? start, layout.touchGrain));
    kernels.clearRecord((this.touches.at(-1)?.end ?? start) - start);
  }

  /** Returns the time that it took, and whether every work-group ran to its end. */
  watch(launch: PlannedLaunch, index: number, step: number, budgetMs: number): { ms: number; isWhole: boolean } {
    const { kernels } = this;
    const { layout } = kernels.job;
    const touches = this.touches[index];
    const ready = kernels.ready(launch, index, step, (argument) => touches?.placeOf(argument) ?? 0);
    this.launches[index] ??= { ...ready.geometry, watchedGroups: 0, watchedInAll: 0 };
    const watched = this.launches[index];
    const groups = product(watched.groups);
    const ranks = EDGE_RANKS + groups;
    const slots = Math.floor(kernels.shadowBytes / 4 / (ready.localBytes * layout.shadow.local));
    const localBytes = slots < (layout.needsAllGroups ? ranks : EDGE_RANKS) ? 0 : ready.localBytes;
    const mostRanks = localBytes ? slots : Infinity;
    const isOneRound = layout.needsAllGroups || groups <= EDGE_RANKS || (this.lastMs[index] ?? Infinity) < budgetMs;

    const groupsBefore = kernels.header[HEADER.groups] ?? 0;
    let [done, ms, size] = [0, 0, isOneRound ? ranks : EDGE_RANKS];
    while (size > 0 && !this.hasGivenUp) {
      size = Math.min(size, mostRanks, ranks - done);
      const roundMs = ready.round({ firstRank: done, endRank: done + size, localBytes }, budgetMs);
      [done, ms] = [done + size, ms + roundMs];
      // The first round holds as few as three work-groups.
      const ran = done === EDGE_RANKS ? (kernels.header[HEADER.groups] ?? 0) - groupsBefore : size;
      const affordable = Math.floor((ran * (budgetMs - ms)) / roundMs);
      size =
        affordable >= ranks - done
          ? ranks - done
          : affordable < ran / 4
            ? 0
            : Math.min(affordable, Math.max(size, 1) * MOST_GROWTH);
    }
    const ran = (kernels.header[HEADER.groups] ?? 0) - groupsBefore;
    if (!this.hasGivenUp) watched.watchedInAll += ran;
    if (step === 0) watched.watchedGroups = this.hasGivenUp ? 0 : ran;
    const isWhole = ran === groups && !this.hasGivenUp;
    if (step === 0 && isWhole && touches?.isWhole) {
      const cells = kernels.record.read((touches.end - touches.start) / 4, touches.start);
      watched.touchedBytes = touches.bytesIn(cells);
    }
    this.lastMs[index] = isWhole ? ms : undefined;
    return { ms, isWhole };
  }

  private get hasGivenUp(): boolean {
    return this.kernels.hasFlag(FLAGS.gaveUp);
  }
}
