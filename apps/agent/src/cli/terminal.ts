import { styleText } from "node:util";

export const EXIT = { done: 0, failed: 1, usage: 2 } as const;

/** Logs, names and kernel output come from strangers' documents, and must not steer the terminal. */
export const printable = (text: string) =>
  text
    .replaceAll("\r\n", "\n")
    .replace(
      /[^\n\t -~\xA0-\uFFFF]|[\u202A-\u202E\u2066-\u2069]/g,
      (character) => `\\u{${character.charCodeAt(0).toString(16)}}`,
    );

type Style = "bold" | "dim" | "red" | "green" | "yellow" | "cyan";

/** Text that has been made printable, and may hold colours of our own. */
class Styled {
  constructor(readonly text: string) {}
}

const hasColour = process.stdout.isTTY && process.stdout.hasColors();

export const styled = (style: Style, text: string) =>
  new Styled(hasColour ? styleText(style, printable(text)) : printable(text));

export const print = (...parts: (string | Styled)[]) =>
  process.stdout.write(`${parts.map((part) => (part instanceof Styled ? part.text : printable(part))).join("")}\n`);

/** JSON escapes only the first block of control characters by itself. */
export const printJson = (value: unknown) =>
  process.stdout.write(
    `${JSON.stringify(value).replace(/[\u007F-\u009F]/g, (character) => `\\u00${character.charCodeAt(0).toString(16)}`)}\n`,
  );

export const complain = (message: string) => process.stderr.write(`clplay: ${printable(message)}\n`);

export function tableLines(rows: string[][]): string[] {
  const widths = rows[0]?.map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0))) ?? [];
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join("  ")
      .trimEnd(),
  );
}

export function printTable(rows: string[][]): void {
  for (const [at, line] of tableLines(rows).entries()) print(at === 0 ? styled("dim", line) : line);
}

/** One line on a terminal that each call replaces; an empty text clears it. */
export function showProgress(text: string): void {
  if (process.stderr.isTTY)
    process.stderr.write(
      `\r\x1b[K${printable(text)
        .replace(/\s+/g, " ")
        .slice(0, (process.stderr.columns || 80) - 1)}`,
    );
}
