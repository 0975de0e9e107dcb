import type { Row, Section } from "./section.ts";

/** Extensions call the types by their bits, and queries by their names. */
const withSynonyms = (text: string) => text.replace(/double/g, "double fp64").replace(/half/g, "half fp16");

/** Whether some texts hold every word, in any letter case, and whether words are parted by space, `_`, `-` or nothing. */
export function searchFor(search: string): (...texts: string[]) => boolean {
  const words = search.toLowerCase().split(/[\s_-]+/);
  return (...texts) => {
    const plain = texts.join("\n").toLowerCase();
    const text = `${plain}\n${withSynonyms(plain)}`.replace(/[ _-]/g, "");
    return words.every((word) => text.includes(word));
  };
}

export function filterSections(sections: Section[], search: string): Section[] {
  const fits = searchFor(search);
  const isFound = ({ name, label, text, details = [], aliases = [] }: Row) =>
    fits(name, label, text, ...details, ...aliases);
  return sections
    .map(({ title, rows }) => ({ title, rows: rows.filter(isFound) }))
    .filter(({ rows }) => rows.length > 0);
}
