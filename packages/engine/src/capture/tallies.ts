import { ftruncateSync, openSync, readSync, writeSync } from "node:fs";

/** As `struct tally` in `native/launches.c`. */
const TALLY_BYTES = 72;
const MOST_TALLIES = 2 ** 20;

export interface LaunchRange {
  first: number;
  last: number;
}

export interface Tally {
  launches: number;
  refused: number;
  /** Those that ended and whose time the driver told, and those for which a sample stands. */
  timed: number;
  estimated: number;
  /** The number of the last one that was seen to end. */
  lastEnded: number;
  deviceMs: number;
}

export const NO_LAUNCH: LaunchRange = { first: 1, last: 0 };

/** The file in which the application's processes count and time each kernel, and read which launches are wanted. */
export class Tallies {
  private readonly file: number;
  private count = 0;

  constructor(readonly path: string) {
    this.file = openSync(path, "wx+", 0o600);
    ftruncateSync(this.file, MOST_TALLIES * TALLY_BYTES);
    // The first takes the launches that belong to no other.
    this.add(NO_LAUNCH);
  }

  add(wanted: LaunchRange): number {
    if (this.count === MOST_TALLIES) return 0;
    // A full disk must show here. In the application it would be a SIGBUS.
    writeSync(this.file, Buffer.alloc(TALLY_BYTES), 0, TALLY_BYTES, this.count * TALLY_BYTES);
    this.want(this.count, wanted);
    return this.count++;
  }

  want(tally: number, { first, last }: LaunchRange): void {
    writeSync(this.file, BigUint64Array.from([first, last], BigInt), 0, 16, tally * TALLY_BYTES);
  }

  read(tally: number): Tally {
    const words = new BigUint64Array(TALLY_BYTES / 8);
    readSync(this.file, words, 0, TALLY_BYTES, tally * TALLY_BYTES);
    const [launches = 0, refused = 0, timed = 0, timedNs = 0, estimated = 0, estimatedNs = 0, lastEnded = 0] =
      Array.from(words.slice(2), Number);
    return { launches, refused, timed, estimated, lastEnded, deviceMs: (timedNs + estimatedNs) / 1e6 };
  }
}
