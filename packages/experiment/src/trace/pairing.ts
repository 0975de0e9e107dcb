import { describeEvent, type TraceEvent, type TraceRecord } from "./record.ts";

const PAIRED = new Set(["set", "load", "store", "branch", "result", "return"]);

/**
 * Events that do the same thing have the same key, though their lines have moved. Accesses go by their objects, however
 * they are spelt. Where the limit has cut a record, the count of each key is lost.
 */
function* pairable(record: TraceRecord): Generator<[event: number, key: string]> {
  const { sites, statements, functions, objects } = record.table;
  const keys = sites.map(({ kind, name, statement, shape }) =>
    PAIRED.has(kind) && shape
      ? `${functions[statements[statement]?.function ?? 0]} ${kind} ${kind === "result" ? name.split("(")[0] : name}`
      : undefined,
  );
  const accessKeys = objects.map(({ name }) => ({ load: `load ${name}`, store: `store ${name}` }));
  const { cutAfter = Infinity } = record.recorded;
  for (let event = 0; event < record.siteIndexOf.length && record.numberOf(event) <= cutAfter; event++) {
    const [key, { kind }] = [keys[record.siteIndexOf[event] as number], record.siteOf(event)];
    if (!key || record.isLeftOut(event)) continue;
    const address = kind === "load" || kind === "store" ? record.addressOf(event) : undefined;
    yield [event, (address !== undefined && accessKeys[record.objectIdOf(address)]?.[kind as "load" | "store"]) || key];
  }
}

/** Whether it stores what outlasts the work-item. */
function isOutput(record: TraceRecord, event: number): boolean {
  const address = record.siteOf(event).kind === "store" ? record.addressOf(event) : undefined;
  const object = address === undefined ? undefined : record.targetOf(address)?.object;
  return object !== undefined && (object.isArgument === true || object.shape?.kind === "opaque");
}

const describeAlone = (event?: TraceEvent) =>
  event && describeEvent({ ...event, site: { ...event.site, isWhole: false } });

/** Pairs each event of one record with the same one in another: the n-th time that each sets `sum`, say. */
export class Pairing {
  /** For each event, the other record's, or -1. */
  readonly others: Int32Array;
  readonly pairs: number = 0;
  /** The first event whose value or place is another there, or that is a store which the other lacks. */
  readonly firstDifference?: number;
  /** The first store that only the other record has. With no other difference, that lies at this one's end. */
  private readonly missing?: number;

  constructor(
    private readonly own: TraceRecord,
    readonly other: TraceRecord,
  ) {
    const waiting = new Map<string, { events: number[]; taken: number }>();
    for (const [event, key] of pairable(other))
      (waiting.get(key) ?? waiting.set(key, { events: [], taken: 0 }).get(key))?.events.push(event);
    this.others = new Int32Array(own.siteIndexOf.length).fill(-1);
    for (const [event, key] of pairable(own)) {
      const queue = waiting.get(key);
      const paired = queue?.events[queue.taken++];
      this.others[event] = paired ?? -1;
      if (paired !== undefined) this.pairs++;
      if (this.firstDifference === undefined && this.differs(event)) this.firstDifference = event;
    }
    const left = [...waiting.values()].flatMap(({ events, taken }) => events.slice(taken, taken + 1));
    this.missing = this.isCut ? undefined : left.sort((a, b) => a - b).find((event) => isOutput(other, event));
    if (this.missing !== undefined) this.firstDifference ??= Math.max(0, own.siteIndexOf.length - 1);
  }

  otherEventOf(event: number) {
    const paired = this.others[event] ?? -1;
    return paired < 0 ? undefined : this.other.eventAt(paired);
  }

  /** Putting values into words is slow, and is left for those whose bits differ. */
  differs(event: number): boolean {
    const paired = this.others[event] ?? -1;
    if (paired < 0) return !this.isCut && isOutput(this.own, event);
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
    const { firstDifference: event, own, other, pairs, missing } = this;
    const first = event !== undefined && this.differs(event) ? own.eventAt(event) : undefined;
    if (first) {
      const theirs = describeAlone(this.otherEventOf(first.index)) ?? "no such store";
      return `The first difference is at ${first.site.file}:${first.site.line}: ${describeAlone(first)} here, and ${theirs} ${otherName}.`;
    }
    if (missing !== undefined)
      return `The first difference is ${describeAlone(other.eventAt(missing))} ${otherName}, and no such store here.`;
    if (pairs === 0) return "The two traces have no value in common to compare.";
    return `All ${pairs.toLocaleString("en")} values that both traces have${this.isCut ? " before the gap" : ""} are the same.`;
  }

  private get isCut(): boolean {
    return (this.own.recorded.cutAfter ?? this.other.recorded.cutAfter) !== undefined;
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
