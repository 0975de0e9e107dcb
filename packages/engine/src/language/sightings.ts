import { isComponent, type NamedSymbol, placeOf, type Sighting, wordsIn } from "@clplay/source/names";
import type { Clangd } from "./clangd.ts";
import { openView } from "./open-view.ts";
import { declarationsAt, sortOf, usrAt } from "./symbols.ts";
import type { Unit } from "./unit.ts";

/** A program, and the file on disk or in the editor that each of its paths stands for. */
export interface Reading {
  unit: Unit;
  fileOf(path: string): string;
  /** The document or the source that it starts from. */
  origin: string;
  /** All that it may be built with, of which the unit has one choice. */
  defines(): [name: string, value: string][];
}

/**
 * What each spelling of a name in one file means. clangd's own references end at the open file, and leave out macros'
 * bodies and the branches that are not taken. No function's body is emptied for this.
 */
export async function sightingsIn(clangd: Clangd, { unit, fileOf }: Reading, path: string, name: string) {
  const words = wordsIn(unit.files.get(path) ?? "", name);
  if (words.length === 0) return [];
  const view = await openView(clangd, unit, path);
  const symbols = new Map<string, NamedSymbol>();
  const sightings: Sighting[] = [];
  for (const word of words) {
    const usr = word.macro?.isParameter ? undefined : await usrAt(clangd, view, word, name);
    if (usr && !symbols.has(usr)) {
      const declared = [
        ...(await declarationsAt(clangd, view, word, name)),
        ...(await declarationsAt(clangd, view, word, name, "declaration")),
      ].map(({ path, range }) => placeOf(fileOf(path), { line: range.startLineNumber, column: range.startColumn }));
      symbols.set(usr, { sort: sortOf(usr), places: declared.length > 0 ? declared : [usr.replace(/#.*/, "")] });
    }
    sightings.push({ file: fileOf(path), word, symbol: symbols.get(usr ?? "") });
  }
  // A member that is no symbol, in sound code that the compiler reads, is a vector's.
  const mayBeComponent = ({ word, symbol }: Sighting) => !symbol && word.isMember && !word.macro;
  if (!isComponent(name) || !sightings.some(mayBeComponent)) return sightings;
  if ((await clangd.diagnose(view)).some(({ severity }) => severity === 1)) return sightings;
  const skipped = await clangd.skippedLines(view);
  return sightings.filter((one) => !mayBeComponent(one) || skipped.has(view.positionOf(one.word).line));
}
