/** As in clang, blanks may follow the backslash, and LF CR is one line end there. */
const SPLICE_OR_TRIGRAPH = /(?:\\|\?\?\/)[ \t\f\v]*(?:\r\n?|\n\r?)|\?\?([=/'()!<>-])/g;
const [TRIGRAPHS, MEANINGS] = ["=/'()!<>-", "#\\^[]|{}~"];

const meaningOf = (trigraph?: string) => (trigraph ? MEANINGS.charAt(TRIGRAPHS.indexOf(trigraph)) : "");

/** The text with its line splices removed and its trigraphs replaced. */
export const withLinesJoined = (source: string) =>
  source.replace(SPLICE_OR_TRIGRAPH, (_, trigraph) => meaningOf(trigraph));

/** The same, with the way back to the source's offsets. They must be asked for in rising order. */
export class JoinedText {
  readonly text: string;
  /** From each of these places in `text` on, the source is ahead by the shift of the same index. */
  private readonly places = [0];
  private readonly shifts = [0];
  private passed = 0;

  constructor(private readonly source: string) {
    let shift = 0;
    const join = (match: string, trigraph: string | undefined, at: number) => {
      shift += match.length - (trigraph ? 1 : 0);
      this.places.push(at + match.length - shift);
      this.shifts.push(shift);
      return meaningOf(trigraph);
    };
    this.text = source.includes("\\") || source.includes("??") ? source.replace(SPLICE_OR_TRIGRAPH, join) : source;
    this.places.push(this.text.length + 1);
  }

  /** Where the character at an offset starts in the source. */
  startOf(at: number): number {
    while ((this.places[this.passed + 1] as number) <= at) this.passed++;
    return at + (this.shifts[this.passed] as number);
  }

  /** Where the character before an offset ends in the source. */
  endOf(at: number): number {
    const last = this.startOf(at - 1);
    return last + (this.source.charCodeAt(last) === this.text.charCodeAt(at - 1) ? 1 : "??=".length);
  }
}
