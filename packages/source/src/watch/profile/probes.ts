import type { Probe } from "../probe.ts";
import { type Counters, counts } from "../probes/counts.ts";
import { lanes, type Spot } from "../probes/lanes.ts";
import type { WatchedProgram } from "../program.ts";
import { type Region, regionsOf } from "./regions.ts";
import {
  CELL_WORDS,
  type Cells,
  COUNTER_STRIPES,
  cellsWord,
  launchWords,
  stripeWords,
  type TallyLayout,
} from "./tally.ts";

const MOST_CELLS_OF_SPOT = 16;
/** A sample has as many work-items as fit the usual size for a launch, and fewer cells for each where the fewest would pass the most. */
const ITEMS = { fewest: 512, most: 8192 };
const SAMPLE_BYTES = { usual: 4 * 2 ** 20, most: 32 * 2 ** 20 };

/** A launch runs one kernel, so the spots of different kernels share cells. Those of the helpers come first. */
function cellsFor(all: Spot[], mostOfSpot: number): { cells: number; spots: Cells[] } {
  const countOf = ({ repeats }: Spot) => (repeats ? mostOfSpot : 1);
  const afterHelpers = all.reduce((cells, spot) => cells + (spot.kernel ? 0 : countOf(spot)), 1);
  const ends = new Map<Spot["kernel"], number>([[undefined, 1]]);
  const spots = all.map((spot) => {
    const first = ends.get(spot.kernel) ?? afterHelpers;
    ends.set(spot.kernel, first + countOf(spot));
    return { first, count: countOf(spot) };
  });
  return { cells: Math.max(...ends.values()), spots };
}

/** The probes of a profile, and what the tally that they leave means. */
export class Profiler {
  readonly regions: Region[];
  readonly counters: Counters;
  readonly spots: Spot[];
  readonly probes: Probe[];

  /** Launches after the first `launches`, which are references, are not profiled. */
  constructor(
    readonly program: WatchedProgram,
    private readonly launches: number,
    wantsLanes: boolean,
  ) {
    this.regions = regionsOf(program);
    const counting = counts(program, this.regions, "clw_totals(clw)");
    const sampling = wantsLanes ? lanes(program, [...counting.counters.regions.keys()], "clw_cells(clw)") : undefined;
    this.counters = counting.counters;
    this.spots = sampling?.spots ?? [];
    this.probes = [{ runtime: () => this.runtime() }, counting, ...(sampling ? [sampling] : [])];
  }

  /** Known once the program has been rewritten. */
  get layout(): TallyLayout & { spots: Cells[] } {
    for (let count = MOST_CELLS_OF_SPOT; ; count /= 2) {
      const { cells, spots } = cellsFor(this.spots, count);
      const itemBytes = 4 * CELL_WORDS * cells * this.launches;
      if (count > 1 && itemBytes * ITEMS.fewest > SAMPLE_BYTES.most) continue;
      const fitting = (bytes: number) => 2 ** Math.floor(Math.log2(bytes / itemBytes));
      const items = Math.min(
        ITEMS.most,
        Math.max(ITEMS.fewest, fitting(SAMPLE_BYTES.usual * this.launches)),
        fitting(SAMPLE_BYTES.most),
      );
      const { launches, counters } = this;
      return { launches, counters: counters.size, cells, items: spots.length > 0 ? Math.floor(items) : 0, spots };
    }
  }

  get notesWords(): number {
    return this.launches * launchWords(this.layout);
  }

  private runtime(): string {
    const { layout } = this;
    const own = `clw->notes + (ulong)clw->launch * ${launchWords(layout)}`;
    return `${layout.spots.map(({ first, count }, at) => `#define CLW_CELLS_${at} ${first}, ${count}`).join("\n")}
CLW __global uint *clw_totals(CLW_STATE) {
  uint stripe = (get_group_id(0) + 7 * get_group_id(1) + 29 * get_group_id(2)) % ${COUNTER_STRIPES};
  return clw->launch < ${layout.launches} ? ${own} + stripe * ${stripeWords(layout)} : 0;
}

/* The same spread as that of the ranks, so that a watch that ends early has the sample's groups. */
CLW_COLD __attribute__((const)) ulong clw_first_sampled(uint first_item, uint size, uint groups) {
  return first_item / size * 2654435761UL % groups * size;
}

CLW __global uint4 *clw_cells(CLW_STATE) {
  uint groups = get_num_groups(0) * get_num_groups(1) * get_num_groups(2);
  ulong index = clw_first_sampled(clw->first_item, clw->group_size, groups) + (clw->item - clw->first_item);
  return clw->launch < ${layout.launches} && index < ${layout.items} ? (__global uint4 *)(${own} + ${cellsWord(layout)}) + index * ${layout.cells} : 0;
}`;
  }
}
