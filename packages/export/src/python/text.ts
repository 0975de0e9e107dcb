import { formatScalar, isFloat, type Scalar } from "@clplay/experiment/data";
import type { ScalarName } from "@clplay/protocol";
import { filled, remark } from "../program/text.ts";

const COLUMNS = 100;
const SHORT_ESCAPES: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": "\\t", "\\": "\\\\", '"': '\\"' };

function escaped(character: string): string {
  const code = (character.codePointAt(0) ?? 0).toString(16);
  return SHORT_ESCAPES[character] ?? (code.length > 4 ? `\\U${code.padStart(8, "0")}` : `\\u${code.padStart(4, "0")}`);
}

/** Half of a surrogate pair reaches a driver as this character too. */
const wellFormed = (text: string) => text.replace(/\p{Cs}/gu, "\uFFFD");

export const literal = (text: string) => `"${wellFormed(text).replace(/["\\\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, escaped)}"`;

/** For between triple quotes, where lines stay lines. */
export const longText = (text: string) =>
  wellFormed(text).replace(/\\|"(?="")|(?![\n\t])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, escaped);

/** Takes whole lines. Never indent it. */
export const longLiteral = (text: string) => `"""\\\n${longText(text)}"""`;

export const comment = (text: string) => `# ${remark(text)}`;

export const indented = (lines: string[]) => lines.map((line) => line && `    ${line.replaceAll("\n", "\n    ")}`);

export const block = (head: string, body: string[]) => [`${head}:`, ...indented(body)];

/** On one line where that is short, else with a line for each item or, for plain values, full lines. */
export function enclosed(open: string, items: string[], close: string, arePlain = false): string {
  const line = `${open}${items.join(", ")}${close}`;
  if (line.length <= COLUMNS - 8 && !line.includes("\n")) return line;
  const lines = arePlain ? filled(items, COLUMNS - 16) : items.map((item) => `${item},`);
  return [open, ...indented(lines), close].join("\n");
}

export const call = (name: string, ...args: (string | number)[]) => enclosed(`${name}(`, args.map(String), ")");

export const list = (items: string[]) => enclosed("[", items, "]", true);

export const tuple = (numbers: number[]) => `(${numbers.join(", ")}${numbers.length === 1 ? "," : ""})`;

/** Takes the keys as they are to be read. */
export const dictionary = (entries: (readonly [string, string])[]) =>
  enclosed(
    "{",
    entries.map(([key, value]) => `${literal(key)}: ${value}`),
    "}",
  );

export function number(value: Scalar, type: ScalarName = "double"): string {
  if (!isFloat(type)) return String(value);
  const text = formatScalar(Number(value), type);
  return text === "-0" ? "-0.0" : text.replace(/nan|inf/, "np.$&");
}
