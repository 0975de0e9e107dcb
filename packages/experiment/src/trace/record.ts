import { type RecordedTrace, type TraceSite, type TraceTable, traceEventKinds } from "@clplay/protocol";
import { CELL_WORDS, type Leaf, leavesOf, SLOT_BITS, TAG } from "@clplay/source/trace";
import { LOST_OBJECT, NULL_OBJECT } from "@clplay/source/watch/record";
import { describeAccess, describePointer, formatValue, readLeaf, type Target, type TypedValue } from "./values.ts";

export interface TraceEvent {
  index: number;
  site: TraceSite;
  kind: (typeof traceEventKinds)[number];
  name: string;
  /** Missing where its type cannot be noted, or a load was outside its object. */
  value?: TypedValue;
  isOutside: boolean;
}

const SLOT_MASK = 2 ** SLOT_BITS - 1;
const isShown = (kind: TraceSite["kind"]): kind is TraceEvent["kind"] => traceEventKinds.some((one) => one === kind);
/** These have no value, and are marked as an access outside its object is. */
export const isFlaw = (kind: TraceSite["kind"]) => kind === "fault" || kind === "unset";

/** The last place in a rising list whose number is less than `end`, or -1. */
export function lastBelow(list: ArrayLike<number>, end: number): number {
  let [low, high] = [0, list.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((list[middle] as number) < end) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

export function describeEvent({ kind, name, value, isOutside, site }: TraceEvent): string {
  const text = value ? formatValue(value) : "?";
  if (kind === "fault") return `${name}: division by zero`;
  if (kind === "unset") return `${name}: not set, taken as 0`;
  if (isOutside) return `${name}${kind === "store" ? ` = ${text}` : ""}: out of bounds`;
  if (kind === "return") return `returns ${text}`;
  if (kind === "result" && name === site.name) return `${name.replace(/\(.{4,}/, "(…)")}: ${text}`;
  if (site.isWhole) return `→ ${text}`;
  return `${name}${kind === "set" || kind === "store" ? " =" : ":"} ${text}`;
}

/** A record's cells, found by event: what one site has noted once. Values are read only when they are asked for. */
export class TraceRecord {
  readonly table: TraceTable;
  /** For each event: its first cell, and its site. */
  readonly cellOf: Uint32Array;
  readonly siteIndexOf: Uint32Array;
  /** Each site's events. */
  readonly bySite: number[][];
  /** The events before which cells are missing. */
  readonly gaps: number[] = [];
  readonly leaves: Leaf[][];
  private readonly words: Uint32Array;
  private readonly view: DataView;

  constructor(readonly recorded: Pick<RecordedTrace, "table" | "bytes" | "elementSizes" | "hit" | "cutAfter">) {
    const { table, bytes } = recorded;
    const { buffer } = new Uint8Array(bytes);
    const words = new Uint32Array(buffer);
    [this.table, this.words, this.view] = [table, words, new DataView(buffer)];
    this.leaves = table.sites.map(({ shape }) => leavesOf(shape));
    this.bySite = table.sites.map(() => []);
    const siteOfSlot = new Int32Array(table.slots).fill(-1);
    for (const [at, { slot }] of table.sites.entries()) siteOfSlot[slot] = at;
    const cells = words.length / CELL_WORDS;
    const [cellOf, siteIndexOf] = [new Uint32Array(cells), new Uint32Array(cells)];
    let [count, next] = [0, 1];
    for (let cell = 0; cell < cells; cell++) {
      const site = siteOfSlot[(words[cell * CELL_WORDS] as number) & SLOT_MASK] ?? -1;
      const more = (this.leaves[site]?.length || 1) - 1;
      const number = words[cell * CELL_WORDS + 1] as number;
      // A gap can cut a value in two.
      if (site < 0 || words[(cell + more) * CELL_WORDS + 1] !== number + more) continue;
      if (number !== next) this.gaps.push(count);
      next = number + more + 1;
      this.bySite[site]?.push(count);
      cellOf[count] = cell;
      siteIndexOf[count++] = site;
      cell += more;
    }
    [this.cellOf, this.siteIndexOf] = [cellOf.subarray(0, count), siteIndexOf.subarray(0, count)];
  }

  siteOf = (event: number) => this.table.sites[this.siteIndexOf[event] as number] as TraceSite;
  /** As the device has counted the cells. */
  numberOf = (event: number) => this.word(event, 1);
  /** Whether it only tells the state after a gap, and is part of no step. */
  isLeftOut = (event: number) => this.word(event, 0) >= TAG.leftOut;
  isOutside = (event: number) => (this.word(event, 0) & TAG.outside) !== 0;
  objectIdOf = (event: number, leaf = 0) => (this.word(event, leaf * CELL_WORDS) % TAG.outside) >>> SLOT_BITS;
  /** One half of one of its scalars. */
  bitsOf = (event: number, leaf = 0, half = 0) => this.word(event, leaf * CELL_WORDS + 2 + half);

  /** The last event of a site before another event. */
  latest(site: number | undefined, end: number): number | undefined {
    const events = this.bySite[site ?? -1] ?? [];
    return events[lastBelow(events, end)];
  }

  /** The event that tells where an access went, unless a gap may hide a later one. */
  addressOf(event: number): number | undefined {
    const address = this.latest(this.siteOf(event).after, event);
    const isSure = address !== undefined && (this.gaps[lastBelow(this.gaps, event + 1)] ?? 0) <= address;
    return isSure || !this.isLeftOut(event) ? address : undefined;
  }

  /** Nothing for a null pointer, or for one whose object is not known. */
  targetOf(event: number, leaf = 0): Target | undefined {
    const id = this.objectIdOf(event, leaf);
    const object = id > LOST_OBJECT ? this.table.objects[id] : undefined;
    return object && { object, size: this.recorded.elementSizes[id] || 1, offset: Number(this.offsetOf(event, leaf)) };
  }

  pointerOf(event: number, leaf: number): string {
    const [target, offset] = [this.targetOf(event, leaf), this.offsetOf(event, leaf)];
    if (target) return describePointer(target);
    return this.objectIdOf(event, leaf) === NULL_OBJECT && offset === 0n
      ? "NULL"
      : `0x${BigInt.asUintN(64, offset).toString(16)}`;
  }

  typedValueOf(event: number): TypedValue | undefined {
    const { shape } = this.siteOf(event);
    const leaves = this.leaves[this.siteIndexOf[event] as number] ?? [];
    if (!shape || leaves.length === 0) return undefined;
    const leafAt: TypedValue["leafAt"] = (offset, wanted) => {
      const at = leaves.findIndex((leaf) => leaf.offset === offset && leaf.shape === wanted);
      if (at < 0) return undefined;
      return wanted.kind === "pointer"
        ? this.pointerOf(event, at)
        : readLeaf(this.view, this.byteOf(event, at), wanted);
    };
    return { shape, leafAt };
  }

  /** Nothing for an event that has nothing to show. */
  eventAt(index: number): TraceEvent | undefined {
    const site = this.siteOf(index);
    const { kind } = site;
    const value = this.typedValueOf(index);
    const isAccess = this.table.sites[site.after ?? -1]?.kind === "address";
    if (!isShown(kind) || !(value || isAccess || isFlaw(kind))) return undefined;
    const address = isAccess ? this.addressOf(index) : undefined;
    const place = address === undefined ? undefined : this.placeName(address, site);
    const name = place && kind === "result" ? `${site.name}(&${place})` : (place ?? site.name);
    const isOutside = this.isOutside(index) || (address !== undefined && this.isOutside(address));
    return { index, site, kind, name, value: isOutside && kind !== "store" ? undefined : value, isOutside };
  }

  private placeName(address: number, { shape }: TraceSite): string | undefined {
    const [{ span, lanes }, target] = [this.siteOf(address), this.targetOf(address)];
    const coordinates = this.typedValueOf(address);
    if (!target) return undefined;
    if (coordinates) return `${target.object.name}[${formatValue(coordinates).replace(/[()]/g, "")}]`;
    if (!lanes) return describeAccess(target, span ?? 0, shape);
    const swizzle =
      Math.max(...lanes) > 3
        ? `s${lanes.map((lane) => lane.toString(16)).join("")}`
        : lanes.map((lane) => "xyzw"[lane]).join("");
    return `${describeAccess(target, span ?? 0, { kind: "vector", of: { kind: "opaque", size: 0 }, length: 0, size: 0 })}.${swizzle}`;
  }

  private word = (event: number, at: number) => this.words[(this.cellOf[event] as number) * CELL_WORDS + at] as number;
  private byteOf = (event: number, leaf: number) => (((this.cellOf[event] as number) + leaf) * CELL_WORDS + 2) * 4;
  private offsetOf = (event: number, leaf: number) => this.view.getBigInt64(this.byteOf(event, leaf), true);
}
