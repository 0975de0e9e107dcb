import type { CodeLine } from "@clplay/protocol";
import { diffArrays } from "diff";

/** Beyond this, all from the first change to the last counts as replaced. */
const PATIENCE_MS = 500;

/** What shifts with any edit, and says nothing about the work that is done. */
const NUMBERED = new RegExp(
  [
    /(?<!\w)\.L\w*|\$?L__\w+|\bL?BB\d+_\d+/, // labels of assemblers and PTX
    /\bL\d+\b(?!:\S)|\b_\d+_\d+\b|\b_\w+_k\d+_\d+_/, // Intel's labels
    /^[\w.]*\d:$/, // blocks of LLVM IR
    /\[rip ?[+-] ?(?:0x)?[\da-f]+\]/, // addresses of constants
    /%[\w.]*\d\b(?<!%(?:float|u?(?:char|short|int|long)|half|double)_\w+)|(?<!, )#\d+(?=$| \{)/, // virtual registers, ids and attributes
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);

const gistOf = ({ text }: CodeLine) => text.replace(NUMBERED, (name) => name.replace(/0x[\da-f]+|\d+/g, ""));

function changesBetween(old: string[], now: string[]) {
  const shorter = Math.min(old.length, now.length);
  let [head, tail] = [0, 0];
  while (head < shorter && old[head] === now[head]) head++;
  while (head + tail < shorter && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  const [gone, come] = [old.slice(head, old.length - tail), now.slice(head, now.length - tail)];
  const between: { count: number; added?: boolean; removed?: boolean }[] = diffArrays(gone, come, {
    timeout: PATIENCE_MS,
  }) ?? [
    { count: gone.length, removed: true },
    { count: come.length, added: true },
  ];
  return [{ count: head }, ...between, { count: tail }];
}

/** The present code, with its new lines marked and the removed ones among them. */
export function diffCode(before: CodeLine[], after: CodeLine[]): CodeLine[] {
  let [old, now] = [0, 0];
  return changesBetween(before.map(gistOf), after.map(gistOf)).flatMap(({ count, added, removed }): CodeLine[] => {
    if (!added) old += count;
    if (removed) return before.slice(old - count, old).map(({ text, kind }) => ({ text, kind, change: "removed" }));
    now += count;
    return after.slice(now - count, now).map((line) => (added ? { ...line, change: "added" } : line));
  });
}
