import { tokenize } from "../lexer/index.ts";

const ASSEMBLY = "Inline assembly can read files from your disk, with .include or .incbin.";
const FILE_TEST = "A hidden __has_include can learn which files are on your disk.";
const DEPENDENCY = "#pragma GCC dependency can learn which files are on your disk.";

const RISK_OF_NAME = new Map([
  ...["asm", "__asm", "__asm__"].map((name) => [name, ASSEMBLY] as const),
  ...["__has_include", "__has_include_next", "__has_embed"].map((name) => [name, FILE_TEST] as const),
]);

/** Whether a word is two or more of the pieces, end to end. */
function canBePasted(word: string, pieces: ReadonlySet<string>): boolean {
  const ends = [0];
  for (let end = 1; end <= word.length; end++)
    if (ends.some((start) => end - start < word.length && pieces.has(word.slice(start, end)))) ends.push(end);
  return ends.includes(word.length);
}

/** The ways other than an include in which these texts, taken together, may reach a file. */
export function fileAccessIn(texts: string[]): string[] {
  const risks = new Set<string>();
  const words = new Set<string>();
  let namesDependency = false;
  for (const source of texts) {
    let [earlier, previous] = ["", ""];
    /** The tokens that a test still needs on its line, to be read as an include is: a bracket and an operand. */
    let lacking = 0;
    for (const { text, inDirective, firstOnLine } of tokenize(source)) {
      if (lacking > 0 && (firstOnLine || !inDirective || (lacking === 2 && text !== "("))) risks.add(FILE_TEST);
      lacking--;
      const risk = RISK_OF_NAME.get(text);
      // Asking whether the compiler has the test is harmless.
      if (risk === FILE_TEST && !/^(defined|ifn?def)$/.test(previous === "(" ? earlier : previous)) lacking = 2;
      if (risk === ASSEMBLY) risks.add(risk);
      namesDependency ||= text.includes("dependency");
      words.add(text);
      [earlier, previous] = [previous, text];
    }
    if (lacking > 0) risks.add(FILE_TEST);
  }
  const isPasted = (word: string) => words.has("##") && canBePasted(word, words);
  // Plain `asm` is too easily made of variables' names.
  for (const [name, risk] of RISK_OF_NAME) if (name !== "asm" && isPasted(name)) risks.add(risk);
  if ((words.has("_Pragma") || isPasted("_Pragma")) && (namesDependency || isPasted("dependency")))
    risks.add(DEPENDENCY);
  return [...risks];
}
