import type { ResultOf } from "@clplay/protocol";

/** What can follow the point after a vector. Longer selections, such as `.xxyy`, are too many to list. */
export function componentsOf(element: string, width: number): ResultOf<"complete">["items"] {
  const typeOf = (count: number) => (count === 1 ? element : `${element}${count}`);
  const letters = width <= 4 ? "xyzw".slice(0, width) : "";
  const rows = [
    ...[...letters].map((name) => [name, 1] as const),
    ...[2, 3].filter((count) => count < letters.length).map((count) => [letters.slice(0, count), count] as const),
    ...Array.from({ length: width }, (_, at) => [`s${at.toString(16)}`, 1] as const),
    ...["lo", "hi", "even", "odd"].map((name) => [name, Math.ceil(width / 2)] as const),
  ];
  return rows.map(([label, count], at) => ({
    label,
    kind: "field",
    detail: typeOf(count),
    insertText: label,
    sortText: String(at).padStart(2, "0"),
  }));
}
