import { startsDirective } from "./directives.ts";
import { outline, withoutComments } from "./tokens.ts";

/** What lies between a function's braces. */
export interface Body {
  start: number;
  end: number;
  firstLine: number;
  lastLine: number;
}

/** Only a built-in return type shows for sure that the braces are a function's, whatever macros there are. */
const FUNCTION_HEAD = /\b(?:void|bool|size_t|(?:u?(?:char|short|int|long)|half|float|double)\d*)[\s*]+\w+\s*\(/;
/** A declaration of something outside, which a later one may contradict. A prototype needs no `extern`. */
const REACHES_OUT = /\bextern\b|(?:^|[;{}])\s*(?!(?:return|else|do|case)\b)\w+(?:\s+\w+){0,8}[\s*]+\w+\s*\(/;
/** The one directive whose effect stays within a body. */
const UNROLL = /#\s*pragma\s+unroll\b/y;
/** An initializer, or a C++ function whose body counts where it is used. */
const NEEDS_BODY = /=|\b(?:constexpr|template)\b/;

function isFunctionHead(text: string): boolean {
  const head = withoutComments(text).trimEnd();
  const isBalanced = head.split("(").length === head.split(")").length;
  return isBalanced && head.endsWith(")") && !NEEDS_BODY.test(head) && FUNCTION_HEAD.test(head);
}

/** Those that nothing outside them depends on. */
export function* bodiesIn(text: string): Generator<Body> {
  let [depth, headStart, headEnd, start, countedTo, line] = [0, 0, 0, 0, 0, 1];
  let hasDirective = false;
  function lineAt(offset: number): number {
    for (; countedTo < offset; countedTo++) if (text.charCodeAt(countedTo) === 10) line++;
    return line;
  }
  for (const token of outline(text)) {
    if (token.inDirective) {
      UNROLL.lastIndex = token.start;
      if (depth === 0) headStart = token.end;
      else hasDirective ||= startsDirective(token) && !UNROLL.test(text);
      continue;
    }
    const index = token.start;
    if (token.text === "{" && depth++ === 0) [headEnd, start, hasDirective] = [index, token.end, false];
    if (token.text === "}" && depth > 0 && --depth === 0) {
      const body = text.slice(start, index);
      if (!hasDirective && isFunctionHead(text.slice(headStart, headEnd)) && !REACHES_OUT.test(body))
        yield { start, end: index, firstLine: lineAt(start), lastLine: lineAt(index) };
    }
    if (depth === 0) headStart = token.end;
  }
}

/** The text with these of its bodies emptied. All else keeps its line and column. */
export function withoutBodies(whole: string, bodies: Iterable<Body> = bodiesIn(whole)): string {
  let text = "";
  let copiedTo = 0;
  for (const { start, end, firstLine, lastLine } of bodies) {
    if (firstLine === lastLine) continue;
    const indent = " ".repeat(end - whole.lastIndexOf("\n", end) - 1);
    // A body that never ends needs no return value.
    text += `${whole.slice(copiedTo, start)}for(;;);${"\n".repeat(lastLine - firstLine)}${indent}`;
    copiedTo = end;
  }
  return text + whole.slice(copiedTo);
}
