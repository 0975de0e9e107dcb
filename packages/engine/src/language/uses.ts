import { badInput, type TextRange } from "@clplay/protocol";
import { builtins } from "@clplay/source/builtins";
import { bareName } from "@clplay/source/macros";
import { isComponent, macroReach, placeOf, type Sighting, sameAs, usesOf, wordsToRename } from "@clplay/source/names";
import { withReplacements } from "@clplay/source/text";
import { sha256 } from "../build/prepared-program.ts";
import type { Clangd } from "./clangd.ts";
import { diagnosticsOf } from "./diagnostics.ts";
import { type Reading, sightingsIn } from "./sightings.ts";
import type { At } from "./symbols.ts";
import type { Unit } from "./unit.ts";
import { View } from "./view.ts";

export interface Search {
  name: string;
  /** The word's start, in a file of the first program. */
  at: At & { path: string };
  own: Reading;
  /** The programs that have one of these files, but for those that are known already. */
  others(files: string[]): Promise<Reading[]>;
  run<Result>(unit: Unit, work: (clangd: Clangd) => Promise<Result>): Promise<Result>;
}

export interface Use {
  file: string;
  range: TextRange;
  isDeclaration: boolean;
}

const filesOf = ({ unit, fileOf }: Reading) => [...unit.files].map(([path, text]) => [fileOf(path), text] as const);

async function survey({ name, at, own, others, run }: Search) {
  const place = placeOf(own.fileOf(at.path), at);
  const sightings: Sighting[] = [];
  async function read(reading: Reading, paths: string[]): Promise<void> {
    for (const path of paths)
      sightings.push(...(await run(reading.unit, (clangd) => sightingsIn(clangd, reading, path, name))));
  }
  await read(own, [at.path]);
  await read(
    own,
    [...own.unit.files.keys()].filter((path) => path !== at.path),
  );
  const [first] = sameAs(place, sightings);
  const readings = [own];
  const usesNow = () => {
    const texts = new Map(readings.flatMap(filesOf));
    const isMember = first?.symbol?.sort === "member";
    const isLanguagesToo = isMember ? isComponent(name) : builtins.has(name);
    return { texts, uses: usesOf(place, sightings, isLanguagesToo, macroReach(texts)) };
  };
  // A program counts once it shares a file that holds the symbol, and may then bring in more such files.
  const searched = new Set<string>();
  for (;;) {
    const found = usesNow();
    const holders = new Set([...found.uses.sure, ...found.uses.likely].map(({ file }) => file));
    const files = [...holders].filter((file) => !searched.has(file) && searched.add(file));
    const isShared = first?.symbol && first.symbol.sort !== "local" && files.length > 0;
    const sharing = isShared ? await others(files) : [];
    if (sharing.length === 0) return { ...found, readings };
    for (const reading of sharing) await read(reading, [...reading.unit.files.keys()]);
    readings.push(...sharing);
  }
}

const useOf = ({ file, word, symbol }: Sighting): Use => ({
  file,
  range: {
    startLineNumber: word.line,
    startColumn: word.column,
    endLineNumber: word.line,
    endColumn: word.column + word.end - word.start,
  },
  isDeclaration: symbol?.places.includes(placeOf(file, word)) ?? false,
});

/** Also the places that no compiler reads, where they can mean nothing else. */
export async function referencesOf(search: Search): Promise<Use[]> {
  const { sure, likely } = (await survey(search)).uses;
  return [...sure, ...likely].map(useOf);
}

/** The places to write the new name at. Throws where that would break a program, or might change one. */
export async function renamed(search: Search, newName: string, shown: (file: string) => string): Promise<Use[]> {
  const { name, run } = search;
  const { uses, texts, readings } = await survey(search);
  // With a default behind `#ifndef`, a program that has lost or gained a define still builds.
  for (const { origin, defines } of newName === name ? [] : readings)
    for (const [macro, value] of defines()) {
      const isUsed = uses.sure[0]?.symbol?.sort === "global" && [bareName(macro), ...value.split(/\W+/)].includes(name);
      if (isUsed || bareName(macro) === newName)
        throw badInput(`${name} was not renamed: the defines of ${shown(origin)} use ${isUsed ? "it too" : newName}.`);
    }
  const words = wordsToRename(name, newName, uses, texts, shown);
  // The name may also come of `##`, of a define in the options, or of a header that only the compiler can find.
  for (const { unit, fileOf } of readings) {
    const files = new Map(
      [...unit.files].map(([path, text]) => {
        const own = words.filter(({ file }) => file === fileOf(path)).map(({ word }) => ({ ...word, text: newName }));
        return [path, withReplacements(text, own)];
      }),
    );
    const key = sha256(`${unit.key} ${name} ${newName} ${words.map(({ file, word }) => placeOf(file, word))}`);
    const faultsOf = async (one: Unit) =>
      (await run(one, (clangd) => diagnosticsOf(clangd, new View(one, one.main)))).filter(
        ({ severity }) => severity !== "note",
      );
    const before = new Set((await faultsOf(unit)).map(({ file, line }) => `${file}:${line}`));
    const fault = (await faultsOf({ ...unit, files, key, setupKey: key })).find(
      ({ file, line }) => !before.has(`${file}:${line}`),
    );
    const where = fault && `${shown(fileOf(unit.pathOf(fault.file ?? "")))}:${fault.line}`;
    if (fault)
      throw badInput(
        `${name} was not renamed, since ${where} would then have this ${fault.severity}: ${fault.message}`,
      );
  }
  return words.map(useOf);
}
