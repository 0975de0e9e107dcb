import type { Word } from "./words.ts";

/** A word, as one program's compiler reads it. */
export interface Sighting {
  /** The same for a file in every program. */
  file: string;
  word: Word;
  /** Missing in a macro's body, in a branch that is not taken, and in code with errors. */
  symbol?: NamedSymbol;
}

/** One object for all sightings of a symbol in one reading of one file. */
export interface NamedSymbol {
  sort: "local" | "member" | "global";
  /** Where the user's files declare and define it. For a built-in there is only its name. */
  places: string[];
}

export const placeOf = (file: string, { line, column }: Pick<Word, "line" | "column">) => `${file}:${line}:${column}`;

const placeOfSighting = ({ file, word }: Sighting) => placeOf(file, word);

/** The sightings that surely mean the same as the word at a place, in all programs that share a declaration or a use. */
export function sameAs(place: string, sightings: Sighting[]): Sighting[] {
  const asked = sightings.find((sighting) => placeOfSighting(sighting) === place);
  const macro = asked?.word.macro;
  if (macro?.isParameter)
    return sightings.filter(({ file, word }) => file === asked?.file && word.macro?.start === macro.start);
  const placesOf = new Map<NamedSymbol, string[]>();
  for (const sighting of sightings) {
    const { symbol } = sighting;
    if (symbol && !placesOf.has(symbol)) placesOf.set(symbol, [...symbol.places]);
    if (symbol) placesOf.get(symbol)?.push(placeOfSighting(sighting));
  }
  const reached = new Set([place]);
  const joined = new Set<NamedSymbol | undefined>();
  for (let count = -1; count < joined.size; ) {
    count = joined.size;
    for (const [symbol, places] of placesOf) {
      if (joined.has(symbol) || !places.some((other) => reached.has(other))) continue;
      joined.add(symbol);
      for (const other of places) reached.add(other);
    }
  }
  return sightings.filter(({ symbol }) => joined.has(symbol));
}

const distinct = (sightings: Sighting[]) => [...new Map(sightings.map((one) => [placeOfSighting(one), one])).values()];

export const sharesItem = (one: Sighting, other: Sighting) =>
  one.file === other.file && one.word.item.start === other.word.item.start;

export interface Uses {
  sure: Sighting[];
  /** No compiler reads these, and nothing else of that name can be meant. */
  likely: Sighting[];
  /** No compiler reads these, and they may mean something else. */
  doubtful: Sighting[];
}

/** `reaches` tells whether a macro is used in a function, also through other macros. */
export function usesOf(
  place: string,
  sightings: Sighting[],
  isLanguagesToo: boolean,
  reaches: (user: Sighting, macro: string) => boolean,
): Uses {
  const same = new Set(sameAs(place, sightings));
  const sure = distinct([...same]);
  const [first] = sure;
  const sort = first?.symbol?.sort;
  if (!first || !sort || first.word.macro?.isParameter) return { sure, likely: [], doubtful: [] };
  const read = new Set(sightings.filter(({ symbol }) => symbol).map(placeOfSighting));
  const isMember = sort === "member";
  const rivals = sightings.filter((one) => one.symbol && !same.has(one) && (one.symbol.sort === "member") === isMember);

  function mayMean(one: Sighting): boolean {
    const { macro, item, inBraces } = one.word;
    if (read.has(placeOfSighting(one)) || macro?.isParameter) return false;
    // A field is declared with no point before it.
    if (isMember) return one.word.isMember || (inBraces && !item.isFunction);
    if (one.word.isMember) return false;
    return (
      sort === "global" ||
      sure.some((user) => sharesItem(user, one)) ||
      (!!macro && sure.some((user) => reaches(user, macro.name)))
    );
  }
  function isDoubtful(one: Sighting): boolean {
    const { macro } = one.word;
    const competes = (rival: Sighting) =>
      macro
        ? rival.symbol?.sort !== "local" || reaches(rival, macro.name)
        : sharesItem(rival, one) || (sort !== "local" && rival.symbol?.sort !== "local");
    return (isLanguagesToo && sort !== "local") || rivals.some(competes);
  }
  const unread = distinct(sightings.filter(mayMean));
  return { sure, likely: unread.filter((one) => !isDoubtful(one)), doubtful: unread.filter(isDoubtful) };
}
