import { cBytes, cString } from "@clplay/cl-core/binaries";

/** C99 promises string literals of 4,095 bytes, and a character takes up to four. */
const PIECE = /.{1,1000}/gsu;
const LABEL = /^.{0,200}/su;
const COLUMNS = 110;

const SHORT_ESCAPES: Record<string, string> = { "\\011": "\\t", "\\015": "\\r" };

export const piecesOf = (text: string): string[] => text.match(PIECE) ?? [];

/** An expression for a string of any length. */
export const literal = (text: string) =>
  piecesOf(text).length > 1
    ? `(const char *)(const unsigned char[]){\n${cBytes(new TextEncoder().encode(`${text}\0`))}}`
    : cString(text).replace(/\\(\\|011|015)/g, (sequence) => SHORT_ESCAPES[sequence] ?? sequence);

const shortened = (text: string) => LABEL.exec(text)?.[0] ?? "";

/** A string that is only printed, so it may be cut short and must not steer the terminal. */
export const label = (text: string) => literal(shortened(text).replace(/[\p{Cc}\p{Cf}]/gu, " "));

/** A backslash or a trigraph at its end would join the next line to the comment. */
export const comment = (text: string) => `// ${shortened(text).replace(/[^ -~\p{L}\p{N}]|[\\?]/gu, "_")}`;

const indented = (lines: string[]) => lines.map((line) => line && `  ${line.replaceAll("\n", "\n  ")}`);

export const block = (head: string, body: string[], end = "}") => [`${head} {`, ...indented(body), end];

/** Puts an empty line between the groups that have lines. */
export const paragraphs = (groups: string[][]) =>
  groups.filter((lines) => lines.length > 0).flatMap((lines, at) => (at > 0 ? ["", ...lines] : lines));

/** Lays a list out in full lines. */
export function filled(items: string[]): string[] {
  const lines: string[] = [];
  for (const item of items) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + item.length < COLUMNS) lines[lines.length - 1] = `${last} ${item},`;
    else lines.push(`${item},`);
  }
  return lines;
}

export function braced(items: string[]): string {
  const lines = filled(items);
  return lines.length > 1 ? `{\n${indented(lines).join("\n")}\n}` : `{${items.join(", ")}}`;
}
