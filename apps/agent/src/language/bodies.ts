import { withoutComments } from "@clplay/cl-core/source-text";
import type { Diagnostic } from "@clplay/protocol";
import { LRUCache } from "lru-cache";
import { sha256 } from "../build/program.ts";
import type { Unit } from "./unit.ts";

/** What lies between a function's braces. */
interface Body {
  start: number;
  end: number;
  firstLine: number;
  lastLine: number;
  /** Stands for the body and for all that it can see: the set-up, and the text above it without the other bodies. */
  key: string;
}

const TOKEN =
  /\/\*[\s\S]*?(?:\*\/|$)|\/\/(?:\\[ \t]*\n|[^\n])*|"(?:\\[\s\S]|[^"\\\n])*"?|'(?:\\[\s\S]|[^'\\\n])*'?|#(?:\\[ \t]*\n|\/\*[\s\S]*?(?:\*\/|$)|[^\n])*|[{};]/g;
/** Only a built-in return type shows for sure that the braces are a function's, whatever macros there are. */
const FUNCTION_HEAD = /\b(?:void|bool|size_t|(?:u?(?:char|short|int|long)|half|float|double)\d*)[\s*]+\w+\s*\(/;
const REACHES_OUT = /#(?!\s*pragma\s+unroll\b)|\b(?:_Pragma|extern)\b/;
/** These ask for warnings about what is never used. */
const MORE_WARNINGS = /(^| )-W(?!no-|error( |$))/;

function isFunctionHead(text: string): boolean {
  const head = withoutComments(text).trimEnd();
  const isBalanced = head.split("(").length === head.split(")").length;
  return isBalanced && head.endsWith(")") && !head.includes("=") && FUNCTION_HEAD.test(head);
}

function* bodiesIn(text: string, setupKey: string): Generator<Body> {
  let [depth, headStart, start, hashedTo, countedTo, line] = [0, 0, 0, 0, 0, 1];
  let above = setupKey;
  function lineAt(offset: number): number {
    for (; countedTo < offset; countedTo++) if (text.charCodeAt(countedTo) === 10) line++;
    return line;
  }
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token === "{" && depth++ === 0) start = index + 1;
    if (token === "}" && depth > 0 && --depth === 0) {
      const body = text.slice(start, index);
      if (isFunctionHead(text.slice(headStart, start - 1)) && !REACHES_OUT.test(body)) {
        above = sha256(above + withoutComments(text.slice(hashedTo, start)));
        hashedTo = index;
        yield { start, end: index, firstLine: lineAt(start), lastLine: lineAt(index), key: sha256(above + body) };
      }
    }
    if (depth === 0 && /^[};#]/.test(token)) headStart = index + token.length;
  }
}

/**
 * Remembers the function bodies in which clangd has found nothing, so that it need not read them again. In a long file
 * they are most of its work, and a keystroke changes one at most.
 */
export class CleanBodies {
  private readonly keys = new LRUCache<string, true>({ max: 20_000 });

  /** The main file with clean bodies emptied, but for the one at `keptLine`. All else keeps its line and column. */
  abridge(unit: Unit, keptLine = 0): { text: string; learnFrom(diagnostics: Diagnostic[]): void } {
    const whole = unit.files.get(unit.main) ?? "";
    const bodies = unit.isComplete && !MORE_WARNINGS.test(unit.options) ? [...bodiesIn(whole, unit.setupKey)] : [];
    let text = "";
    let copiedTo = 0;
    for (const { start, end, firstLine, lastLine, key } of bodies) {
      if (firstLine === lastLine || (firstLine <= keptLine && keptLine <= lastLine) || !this.keys.get(key)) continue;
      const indent = " ".repeat(end - whole.lastIndexOf("\n", end) - 1);
      // A body that never ends needs no return value.
      text += `${whole.slice(copiedTo, start)}for(;;);${"\n".repeat(lastLine - firstLine)}${indent}`;
      copiedTo = end;
    }
    return {
      text: text + whole.slice(copiedTo),
      learnFrom: (diagnostics) => this.learn(bodies, diagnostics, unit.nameOf(unit.main)),
    };
  }

  /** After an error, clang may skip text and leaves out some warnings. */
  private learn(bodies: Body[], diagnostics: Diagnostic[], main: string): void {
    const lineOf = ({ file, line = 0 }: Diagnostic) => (file === main ? line : 0);
    const lines = diagnostics.map(lineOf);
    const firstError = Math.min(...diagnostics.filter(({ severity }) => severity === "error").map(lineOf));
    for (const { firstLine, lastLine, key } of bodies) {
      if (lastLine < firstError && !lines.some((line) => firstLine <= line && line <= lastLine))
        this.keys.set(key, true);
    }
  }
}
