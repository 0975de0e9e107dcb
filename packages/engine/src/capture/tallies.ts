import { ftruncateSync, openSync, readSync, writeSync } from "node:fs";

/** As `struct tally` in `native/launches.c`. */
const TALLY_BYTES = 64;
const MOST_TALLIES = 2 ** 20;

export interface LaunchRange {
  first: number;
  last: number;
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
    this.want(this.count, wanted);
    return this.count++;
  }

  want(tally: number, { first, last }: LaunchRange): void {
    writeSync(this.file, BigUint64Array.from([first, last], BigInt), 0, 16, tally * TALLY_BYTES);
  }

  read(tally: number) {
    const words = new BigUint64Array(TALLY_BYTES / 8);
    readSync(this.file, words, 0, TALLY_BYTES, tally * TALLY_BYTES);
    const [, , launches = 0, refused = 0, timed = 0, nanoseconds = 0] = Array.from(words, Number);
    return { launches, refused, timed, deviceMs: nanoseconds / 1e6 };
  }
}
