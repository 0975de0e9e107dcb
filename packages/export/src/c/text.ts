import { cString } from "@clplay/cl-core/binaries";
import { filled, printed, remark } from "../program/text.ts";

/** C99 promises string literals of 4,095 bytes, and a character takes up to four. */
const PIECE = /.{1,1000}/gsu;

const SHORT_ESCAPES: Record<string, string> = { "\\011": "\\t", "\\015": "\\r" };

export const piecesOf = (text: string): string[] => text.match(PIECE) ?? [];

export const literal = (text: string) =>
  cString(text).replace(/\\(\\|011|015)/g, (sequence) => SHORT_ESCAPES[sequence] ?? sequence);

export const label = (text: string) => literal(printed(text));

export const comment = (text: string) => `// ${remark(text)}`;

const indented = (lines: string[]) => lines.map((line) => line && `  ${line.replaceAll("\n", "\n  ")}`);

export const block = (head: string, body: string[], end = "}") => [`${head} {`, ...indented(body), end];

export function braced(items: string[]): string {
  const lines = filled(items);
  return lines.length > 1 ? `{\n${indented(lines).join("\n")}\n}` : `{${items.join(", ")}}`;
}
