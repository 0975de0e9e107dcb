import { tokenize } from "../lexer/index.ts";
import { unwrapped } from "./unwrap.ts";

export interface Replacement {
  start: number;
  end: number;
  text: string;
}

/** The replacements must not overlap. */
export function withReplacements(text: string, replacements: Replacement[]): string {
  let [result, copiedTo] = ["", 0];
  for (const { start, end, text: put } of replacements.toSorted((a, b) => a.start - b.start)) {
    result += text.slice(copiedTo, start) + put;
    copiedTo = end;
  }
  return result + text.slice(copiedTo);
}

const withoutLayout = (text: string) => text.replace(/\\\n|[ \t\n\f\v]/g, "");

const meaningOf = (text: string) =>
  Array.from(tokenize(unwrapped(text)), ({ text: own, inDirective, firstOnLine }) =>
    inDirective ? `${firstOnLine ? "\n" : "#"}${own.trimEnd()}` : own,
  ).join("\0");

/**
 * Those of a formatter's changes that only move text. They spare a host's wrapper, the words of comments and the order of
 * includes. Nothing is returned where the compiler would still read other tokens.
 */
export function layoutOnly<Change extends Replacement>(text: string, changes: Change[]): Change[] | undefined {
  const kept = changes.filter(
    (change) => withoutLayout(text.slice(change.start, change.end)) === withoutLayout(change.text),
  );
  return meaningOf(withReplacements(text, kept)) === meaningOf(text) ? kept : undefined;
}
