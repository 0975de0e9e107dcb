import { type Row, type Section, UNVERSIONED } from "./section.ts";

export interface ComparedRow extends Pick<Row, "key" | "name" | "label"> {
  left?: Row;
  right?: Row;
  differs: boolean;
}

export interface ComparedSection {
  title: string;
  rows: ComparedRow[];
}

interface Pair<Item> {
  either: Item;
  left?: Item;
  right?: Item;
}

/** Pairs two lists by key, in the left one's order. What only the right one has goes before its next shared item. */
function align<Item>(lefts: Item[], rights: Item[], keyOf: (item: Item) => string): Pair<Item>[] {
  const leftKeys = new Set(lefts.map(keyOf));
  const shared = new Map<string, { right: Item; before: Pair<Item>[] }>();
  const waiting: Pair<Item>[] = [];
  for (const right of rights) {
    if (leftKeys.has(keyOf(right))) shared.set(keyOf(right), { right, before: waiting.splice(0) });
    else waiting.push({ either: right, right });
  }
  const pairs = lefts.flatMap((left) => {
    const { right, before = [] } = shared.get(keyOf(left)) ?? {};
    return [...before, { either: left, left, right }];
  });
  return [...pairs, ...waiting];
}

/** Drivers list the same things in different orders. */
const content = ({ text, details = [] }: Row) => [text, ...details.toSorted()].join("\n");

function differ(left: Row | undefined, right: Row | undefined): boolean {
  if (!left || !right) return true;
  // Both have the extension, and one does not say which version.
  if (left.text === UNVERSIONED || right.text === UNVERSIONED) return false;
  return content(left) !== content(right);
}

/** Sets two described reports side by side, with every row of either. */
export const compareSections = (a: Section[], b: Section[]): ComparedSection[] =>
  align(a, b, ({ title }) => title).map((sections) => ({
    title: sections.either.title,
    rows: align(sections.left?.rows ?? [], sections.right?.rows ?? [], ({ key }) => key).map(
      ({ either: { key, name, label }, left, right }) => ({
        key,
        name,
        label,
        left,
        right,
        differs: differ(left, right),
      }),
    ),
  }));
