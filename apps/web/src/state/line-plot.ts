import { formatScalar, slotAt } from "@clplay/experiment/data";
import type { Queries, RunBuffer } from "./queries.ts";

const BUCKETS = 1500;
const MOST_SERIES = 4;

export interface Lines {
  indices: number[];
  series: { label: string; values: (number | null)[]; valueAt(point: number): string }[];
  indexAt(point: number): string;
}

const span = (from: string, to: string) => (from === to ? from : `${from} to ${to}`);

/**
 * Each bucket becomes its least and its greatest value, so that no spike is lost however long the buffer is. Which
 * elements have those is not known, so a point is read out as its whole bucket.
 */
export async function fetchLines(
  queries: Pick<Queries, "envelope">,
  source: RunBuffer,
  { first, count }: { first: number; count: number },
  signal: AbortSignal,
): Promise<Lines> {
  const { layout } = source.buffer;
  const width = layout.slots.length;
  const most = Math.min(BUCKETS, Math.ceil(250_000 / width));
  const [buckets, each] = count <= 2 * most ? [count, 1] : [most, 2];
  const envelope = await queries.envelope(source, { first, count, buckets }, signal);
  const points = Array.from({ length: buckets * each }, (_, point) => point);
  const startOf = (bucket: number) => first + Math.ceil((bucket * count) / buckets);
  const bucketOf = (point: number) => Math.floor(point / each);
  const indicesAt = (point: number) => [startOf(bucketOf(point)), startOf(bucketOf(point) + 1) - 1] as const;

  function seriesOf(slot: number): Lines["series"][number] {
    const { path, scalar } = slotAt(layout, slot);
    const endAt = (point: number, end: number) => envelope[(bucketOf(point) * width + slot) * 2 + end] as number;
    // The envelope holds doubles, which round the largest integers.
    const text = (value: number) =>
      `${scalar.endsWith("long") && !Number.isSafeInteger(value) ? "about " : ""}${formatScalar(value, scalar)}`;
    return {
      label: path || source.name,
      values: points.map((point) => endAt(point, point % each)).map((value) => (Number.isFinite(value) ? value : null)),
      valueAt(point) {
        const [least, greatest] = [endAt(point, 0), endAt(point, 1)];
        return least > greatest ? "nan" : span(text(least), text(greatest));
      },
    };
  }

  return {
    indices: points.map((point) => indicesAt(point)[point % each] as number),
    series: Array.from({ length: Math.min(width, MOST_SERIES) }, (_, slot) => seriesOf(slot)),
    indexAt: (point) => span(String(indicesAt(point)[0]), String(indicesAt(point)[1])),
  };
}
