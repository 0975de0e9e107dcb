import type { Coverage } from "@clplay/protocol";
import type { Place, SourceMap } from "@clplay/source/tree";
import type { Reach } from "@clplay/source/watch";

/** A line is unreached if it has statements, and no work-item has reached any of them. */
export function coverageOf(
  { reached, unreached }: Reach,
  map: SourceMap,
  toUserPlace: (place: Place) => Place,
  isSample: boolean,
): Coverage {
  const linesOf = (ranges: Reach["reached"]) => {
    const places = ranges.flatMap((range) => map.linesOf(range)).map(toUserPlace);
    return new Map(places.flatMap(({ file, line }) => (file && line ? [[`${line} ${file}`, { file, line }]] : [])));
  };
  const missed = linesOf(unreached);
  if (missed.size > 0) for (const key of linesOf(reached).keys()) missed.delete(key);
  const statements = reached.length + unreached.length;
  return { statements, reached: reached.length, isSample, unreachedLines: [...missed.values()] };
}
