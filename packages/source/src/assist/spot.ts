import { endsInProse } from "../lexer/index.ts";

/** What surrounds the cursor. Offsets count UTF-16 units. */
export interface Spot {
  /** `prose` is a comment, a literal or a number, where no name means anything. */
  kind: "code" | "member" | "include" | "prose";
  /** Where the word starts. In an include, that is the last part of the path. */
  start: number;
  /** The word up to the cursor. */
  typed: string;
  word: string;
  /** In an include: the opening quote or bracket, and the folders that follow it. */
  lead: string;
}

const LONGEST_LINE = 1024;
const INCLUDE = /^\s*#\s*include\s*(["<](?:[^">]*\/)?)([^">/]*)$/;

/** Whether a text ends in an operator that takes a member, unlike the `.` of `1.` or the `>` of `a >`. */
export const isMemberAccess = (before: string) => /(\b[A-Za-z_]\w*|[\])])\s*(\.|->)\s*$/.test(before.slice(-80));

/** Lines and columns start at 1. A place past the end of its line or of the text stands for that end. */
export function offsetAt(text: string, line: number, column: number): number {
  let start = 0;
  for (let at = 1; at < line; at++) {
    start = text.indexOf("\n", start) + 1;
    if (start === 0) return text.length;
  }
  const end = text.indexOf("\n", start);
  return Math.min(start + column - 1, end < 0 ? text.length : end);
}

export function spotAt(text: string, offset: number): Spot {
  const near = text.slice(Math.max(offset - LONGEST_LINE, 0), offset);
  const line = near.slice(near.lastIndexOf("\n") + 1);
  const [, lead, name] = INCLUDE.exec(line) ?? [];
  if (lead && name !== undefined && !endsInProse(text.slice(0, offset - line.length)))
    return { kind: "include", start: offset - name.length, typed: name, word: name, lead };
  const typed = /\w*$/.exec(line)?.[0] ?? "";
  const word = typed + (/^\w*/.exec(text.slice(offset, offset + LONGEST_LINE))?.[0] ?? "");
  const start = offset - typed.length;
  const before = text.slice(0, start);
  const isProse = /^\d/.test(word) || /\b\d+\.$/.test(before.slice(-80)) || endsInProse(before);
  // A designator, as in `{ .mass = 1 }`, has nothing before its point.
  const isMember = /(\.|->)\s*$/.test(line.slice(0, line.length - typed.length)) || isMemberAccess(before);
  return { kind: isProse ? "prose" : isMember ? "member" : "code", start, typed, word, lead: "" };
}
