import { diffArrays } from "diff";

/** Past so many changed lines the text is another one, and comparing would take seconds. */
const MOST_CHANGES = 4000;

/** Gives each line of `text` the end that it has in `original`, or that of the line which it replaces. */
export function withLineEndsOf(original: string, text: string, usual: string): string {
  const oldEnds = original.match(/\r\n?|\n/g) ?? [];
  const lines = text.split(/\r?\n/);
  const ends: (string | undefined)[] = [];
  let next = 0;
  let replaced = 0;
  const changes = diffArrays(original.split(/\r\n?|\n/), lines, { maxEditLength: MOST_CHANGES });
  for (const { added, removed, count } of changes ?? []) {
    const first = added ? next - replaced : next;
    for (let at = 0; at < count && !removed; at++) ends.push(added && at >= replaced ? usual : oldEnds[first + at]);
    if (!added) next += count;
    replaced = removed ? count : 0;
  }
  const endOf = (at: number) => {
    const end = ends[at] ?? usual;
    // After a lone CR, an empty line that ends in LF would vanish.
    return end === "\n" && lines[at] === "" && ends[at - 1] === "\r" ? "\r\n" : end;
  };
  return lines.map((line, at) => (at === lines.length - 1 ? line : line + endOf(at))).join("");
}
