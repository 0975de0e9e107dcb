import { badInput } from "@clplay/protocol/errors";
import { builtins } from "../builtins/index.ts";
import { directivesIn, tokenize } from "../lexer/index.ts";
import { placeOf, type Sighting, sharesItem, type Uses } from "./sightings.ts";
import { type Word, wordsIn } from "./words.ts";

/** A vector's components, which look like fields. */
export const isComponent = (name: string) => /^([xyzw]{1,4}|[rgba]{1,4}|[sS][\da-fA-F]+|lo|hi|even|odd)$/.test(name);

/** Some device may define these, though this one does not. */
const FEATURE_MACRO = /^(cl_(khr|ext|amd|arm|img|intel|nv|qcom)_|__opencl_c_)/;

/** Tells whether the function of a sighting uses a macro, also through other macros. `texts` go by file. */
export function macroReach(texts: Map<string, string>): (user: Sighting, macro: string) => boolean {
  const bodies = new Map<string, string[]>();
  for (const text of texts.values())
    for (const { name, operands } of directivesIn(text)) {
      const [macro = "", ...body] = operands.map((token) => token.text);
      if (name === "define") bodies.set(macro, [...(bodies.get(macro) ?? []), ...body]);
    }
  const known = new Map<Word["item"], Set<string>>();
  return ({ file, word: { item } }, macro) => {
    let names = known.get(item);
    if (!names) {
      names = new Set(Array.from(tokenize(texts.get(file)?.slice(item.start, item.end) ?? ""), ({ text }) => text));
      for (const name of names) for (const inner of bodies.get(name) ?? []) names.add(inner);
      known.set(item, names);
    }
    return names.has(macro);
  };
}

/** A place where the new name already stands, and could hide the renamed one or be hidden by it. */
function clashOf(renamed: Sighting[], newName: string, texts: Map<string, string>): Sighting | undefined {
  const [first] = renamed;
  const sort = first?.symbol?.sort;
  const reaches = macroReach(texts);
  const isMacro = renamed.some(({ word }) => word.isDefined);
  const macros = renamed.flatMap(({ word }) => word.macro?.name ?? []);
  function clashes(other: Sighting): boolean {
    const { macro, isMember, inBraces, isOuter, isDefined, item } = other.word;
    if (macro && renamed.some(({ file, word }) => file === other.file && word.macro?.start === macro.start))
      return true;
    if (first?.word.macro?.isParameter || macro?.isParameter) return false;
    // A macro replaces its name everywhere.
    if (isDefined || isMacro) return true;
    if (sort === "member") return !item.isFunction && inBraces && renamed.some((one) => sharesItem(one, other));
    if (isMember) return false;
    if (renamed.some((one) => sharesItem(one, other) || (macro && reaches(one, macro.name)))) return true;
    return sort === "global" && (isOuter || !item.isFunction || macros.some((name) => reaches(other, name)));
  }
  return [...texts].flatMap(([file, text]) => wordsIn(text, newName).map((word) => ({ file, word }))).find(clashes);
}

/** The words to replace. Throws, with the place, where that could change what the programs mean. */
export function wordsToRename(
  name: string,
  newName: string,
  { sure, likely, doubtful }: Uses,
  texts: Map<string, string>,
  shown: (file: string) => string,
): Sighting[] {
  const refuse = (why: string) => badInput(`${name} was not renamed: ${why}.`);
  const at = ({ file, word }: Sighting) => placeOf(shown(file), word);
  const places = new Set(sure.map(({ file, word }) => placeOf(file, word)));
  const [first] = sure;
  if (!first) throw refuse("clangd does not read this place. Rename it where it is declared");
  if (!first.word.macro?.isParameter && !sure.some(({ symbol }) => symbol?.places.some((one) => places.has(one))))
    throw refuse("its declaration is not written in your files");
  if (!/^[A-Za-z_]\w*$/.test(newName)) throw refuse(`"${newName}" is not a name`);
  if (newName === name) return [];
  const builtin = builtins.get(newName);
  // A variable or a field may well be called `step` or `length`.
  if (FEATURE_MACRO.test(newName) || (builtin && (builtin.kind !== "function" || first.symbol?.sort === "global")))
    throw refuse(`${newName} is a name of OpenCL C`);
  if (doubtful[0])
    throw refuse(
      `the ${name} at ${at(doubtful[0])} may be another one, and clangd cannot tell in a macro, in a branch that is not taken, or in code with errors`,
    );
  const renamed = [...sure, ...likely];
  const spliced = renamed.find(({ word }) => word.end - word.start !== name.length);
  if (spliced) throw refuse(`at ${at(spliced)} it is split over two lines`);
  const clash = clashOf(renamed, newName, texts);
  if (clash) throw refuse(`${newName} is already used at ${at(clash)}`);
  return renamed;
}
