import type { Row, Section } from "./section.ts";

const searchable = ({ name, label, text, details = [], aliases = [] }: Row) =>
  [name, label, text, ...details, ...aliases].join(" ").toLowerCase();

/** Keeps the rows that hold every word, in any letter case. Underscores part words as spaces do. */
export function filterSections(sections: Section[], search: string): Section[] {
  const words = search.toLowerCase().split(/[\s_]+/);
  const matches = (text: string) => words.every((word) => text.includes(word));
  return sections
    .map(({ title, rows }) => ({ title, rows: rows.filter((row) => matches(searchable(row))) }))
    .filter(({ rows }) => rows.length > 0);
}
