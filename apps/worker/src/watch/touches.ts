import { bytesOf, type PlannedArgument, type PlannedBuffer, type PlannedLaunch } from "@clplay/experiment/plan";
import { limits } from "@clplay/protocol/limits";

/** Where, after the record's other parts, a launch notes the bytes that it touches: one cell for each `grain` of them. */
export class TouchMap {
  private readonly places = new Map<PlannedBuffer, number>();
  readonly end: number;
  /** Which pixels a sampler reads is not known. */
  readonly isWhole: boolean;

  constructor(
    { args }: PlannedLaunch,
    readonly start: number,
    private readonly grain: number,
  ) {
    let end = start;
    for (const argument of args) {
      if (argument.kind !== "memory" || this.places.has(argument.buffer)) continue;
      this.places.set(argument.buffer, end);
      end += 4 * Math.ceil(bytesOf(argument.buffer) / grain / 4);
    }
    this.isWhole = end <= limits.touchBytes && !args.some((one) => one.kind === "memory" && one.buffer.image);
    if (!this.isWhole) this.places.clear();
    this.end = this.isWhole ? end : start;
  }

  /** As the kernel takes it: in the buffer's bytes, and 0 for none. */
  placeOf(argument?: PlannedArgument): number {
    const place = argument?.kind === "memory" && this.places.get(argument.buffer);
    return place ? this.grain * place + argument.offsetBytes : 0;
  }

  /** Each cell has the length of an access, and those can overlap. */
  bytesIn(words: Uint32Array): number {
    const { grain } = this;
    const full = grain * 0x01010101;
    let [bytes, covered] = [0, 0];
    const add = (start: number, length: number) => {
      bytes += Math.max(0, start + length - Math.max(start, covered));
      if (length > 0) covered = Math.max(covered, start + length);
    };
    for (let at = 0; at < words.length; at++) {
      const word = words[at] as number;
      if (word === full) {
        const first = at;
        while (words[at + 1] === full) at++;
        add(4 * first * grain, 4 * (at + 1 - first) * grain);
      } else if (word !== 0)
        for (let cell = 0; cell < 4; cell++) add((4 * at + cell) * grain, (word >>> (8 * cell)) & 255);
    }
    return bytes;
  }
}
