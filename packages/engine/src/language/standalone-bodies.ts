import { directivesIn, outline, withoutComments } from "@clplay/source/lexer";
import { LRUCache } from "lru-cache";
import type { Unit } from "./unit.ts";

/** These ask for warnings about what is never used, or for C++, where a body can instantiate a template. */
const OPTIONS = /(^| )(-W(?!no-|error( |$))|-cl-std=\w+\+\+)/;
/** These turn such warnings on from within, or count the text that comes before them. */
const COUNTS_ON_BODIES =
  /\b__(?:COUNTER|LINE)__\b|\b_Pragma\b(?!\s*\(\s*"(?:no)?unroll\b)|\bpragma\s+(?:clang|GCC)\s+diagnostic\b/;
const LINKAGE = /^(static|(__)?inline(__)?)$/;
const PROTOTYPE = /^[^=]*\)\s*$/;

/** What matters of one text. */
interface Traits {
  isEntangled: boolean;
  /** The words of its prototypes. */
  declared: string[];
  /** Each macro's name, and the words of its body. */
  macros: [string, string[]][];
}

const wordsOf = (text: string) => text.match(/\w+/g) ?? [];

function readTraits(text: string): Traits {
  const macros: Traits["macros"] = [];
  let isEntangled = COUNTS_ON_BODIES.test(text) && COUNTS_ON_BODIES.test(withoutComments(text));
  for (const { name, operands } of directivesIn(text)) {
    if (name !== "define") continue;
    const [macro = "", ...body] = operands.map((token) => token.text);
    const count = (word: string) => body.filter((other) => other === word).length;
    // With a lone brace in a macro, a body does not end where it seems to.
    isEntangled ||= count("{") !== count("}") || count("extern") > 0;
    macros.push([macro, body]);
  }
  const declared: string[] = [];
  let [depth, headStart] = [0, 0];
  for (const token of outline(text)) {
    if (!token.inDirective) {
      const head = depth === 0 && token.text === ";" ? withoutComments(text.slice(headStart, token.start)) : "";
      if (PROTOTYPE.test(head)) declared.push(...wordsOf(head));
      if (token.text !== ";") depth = Math.max(depth + (token.text === "{" ? 1 : -1), 0);
    }
    headStart = token.end;
  }
  return { isEntangled, declared, macros };
}

const known = new LRUCache<string, Traits>({
  maxSize: 2 ** 23,
  sizeCalculation: (_, text) => text.length + 1024,
  memoMethod: readTraits,
});

/** Whether the rest of a program reads the same with some of its functions' bodies emptied. */
export function bodiesStandAlone({ isComplete, options, flags, files }: Unit): boolean {
  if (!isComplete || OPTIONS.test(options)) return false;
  const defines = flags.flatMap((flag) =>
    flag.startsWith("-D") ? `#define ${flag.slice(2).replace("=", " ")}\n` : [],
  );
  const all = [defines.join(""), ...files.values()].map((text) => known.memo(text));
  if (all.some(({ isEntangled }) => isEntangled)) return false;
  // clang warns of a static function that is not defined only where some body uses it.
  const words = new Set(all.flatMap(({ declared }) => declared));
  const macros = all.flatMap((traits) => traits.macros);
  for (let count = 0; count < words.size; ) {
    count = words.size;
    for (const [name, body] of macros) if (words.has(name)) for (const word of body) words.add(word);
  }
  return ![...words].some((word) => LINKAGE.test(word));
}
