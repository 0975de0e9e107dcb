import { describeEvent, type TraceRecord } from "./record.ts";

const PAIRED = new Set(["set", "load", "store", "branch", "result", "return"]);

/** Events that do the same thing have the same key, though their lines have moved. */
const keysOf = ({ table: { sites, statements, functions } }: TraceRecord) =>
  sites.map(({ kind, name, statement, shape }) =>
    PAIRED.has(kind) && shape
      ? `${functions[statements[statement]?.function ?? 0]} ${kind} ${kind === "result" ? name.split("(")[0] : name}`
      : undefined,
  );

/** Where the limit has cut a record, the count of each key is lost. */
function* pairable(record: TraceRecord, keys: (string | undefined)[]): Generator<[event: number, key: string]> {
  const { cutAfter = Infinity } = record.recorded;
  for (let event = 0; event < record.siteIndexOf.length && record.numberOf(event) <= cutAfter; event++) {
    const key = keys[record.siteIndexOf[event] as number];
    if (key && !record.isLeftOut(event)) yield [event, key];
  }
}

/** Pairs each event of one record with the same one in another: the n-th time that each sets `sum`, say. */
export class Pairing {
  /** For each event, the other record's, or -1. */
  readonly others: Int32Array;
  readonly pairs: number = 0;
  /** The first event whose value or place is another there. */
  readonly firstDifference?: number;

  constructor(
    private readonly own: TraceRecord,
    readonly other: TraceRecord,
  ) {
    const waiting = new Map<string, { events: number[]; taken: number }>();
    for (const [event, key] of pairable(other, keysOf(other)))
      (waiting.get(key) ?? waiting.set(key, { events: [], taken: 0 }).get(key))?.events.push(event);
    this.others = new Int32Array(own.siteIndexOf.length).fill(-1);
    for (const [event, key] of pairable(own, keysOf(own))) {
      const queue = waiting.get(key);
      const paired = queue?.events[queue.taken++];
      if (paired === undefined) continue;
      this.others[event] = paired;
      this.pairs++;
      if (this.firstDifference === undefined && this.differs(event)) this.firstDifference = event;
    }
  }

  otherEventOf(event: number) {
    const paired = this.others[event] ?? -1;
    return paired < 0 ? undefined : this.other.eventAt(paired);
  }

  /** Putting values into words is slow, and is left for those whose bits differ. */
  differs(event: number): boolean {
    const paired = this.others[event] ?? -1;
    if (paired < 0) return false;
    const [address, otherAddress] = [this.own.addressOf(event), this.other.addressOf(paired)];
    const isAtSamePlace =
      address === undefined || otherAddress === undefined || this.hasSameBits(address, otherAddress);
    if (isAtSamePlace && this.hasSameBits(event, paired)) return false;
    const [a, b] = [this.own.eventAt(event), this.other.eventAt(paired)].map((one) => one && describeEvent(one));
    // Where memory lies says nothing.
    return a?.replace(/0x\w+/g, "") !== b?.replace(/0x\w+/g, "");
  }

  /** In a sentence. */
  describe(otherName: string): string {
    const { firstDifference: event, own, pairs } = this;
    const [first, paired] = event === undefined ? [] : [own.eventAt(event), this.otherEventOf(event)];
    if (first && paired)
      return `The first difference is at ${first.site.file}:${first.site.line}: ${describeEvent({ ...first, site: { ...first.site, isWhole: false } })} here, and ${describeEvent({ ...paired, site: { ...paired.site, isWhole: false } })} ${otherName}.`;
    if (pairs === 0) return "The two traces have no value in common to compare.";
    const isCut = (own.recorded.cutAfter ?? this.other.recorded.cutAfter) !== undefined;
    return `All ${pairs.toLocaleString("en")} values that both traces have${isCut ? " before the gap" : ""} are the same.`;
  }

  private hasSameBits(event: number, paired: number): boolean {
    const { own, other } = this;
    const nameIn = (record: TraceRecord, at: number, leaf: number) =>
      record.table.objects[record.objectIdOf(at, leaf)]?.name;
    const count = own.leaves[own.siteIndexOf[event] as number]?.length || 1;
    if (count !== (other.leaves[other.siteIndexOf[paired] as number]?.length || 1)) return false;
    for (let leaf = 0; leaf < count; leaf++) {
      if (
        own.bitsOf(event, leaf) !== other.bitsOf(paired, leaf) ||
        own.bitsOf(event, leaf, 1) !== other.bitsOf(paired, leaf, 1)
      )
        return false;
      if (nameIn(own, event, leaf) !== nameIn(other, paired, leaf)) return false;
    }
    return own.isOutside(event) === other.isOutside(paired);
  }
}
