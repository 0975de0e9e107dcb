// Sizes and values as people type them, in a field of the page or after a flag.
import type { Argument, NestedValue, Parameter, Size, Value } from "@clplay/protocol";
import { badInput, messageOf } from "@clplay/protocol/errors";
import { builtinLayout, isFloat, parseValue } from "../data/index.ts";
import { evaluate, type Scope } from "../expression/index.ts";
import { elementType } from "../plan/parameters.ts";

export const sizeFrom = (text: string): Size => (/^\d+$/.test(text.trim()) ? Number(text) : text.trim());

/** Whole numbers with `x`, `×` or spaces between them. A hexadecimal number is one size. */
const NUMBERS = /^(?!0x)\d+((\s*[x×]\s*|\s+)\d+)+$/i;

/** `64, 64`, `64 x 64` or `N / 4, 8`. A comma within an expression's brackets belongs to it. */
export function sizesFrom(text: string): Size[] {
  const parts = text.trim().split(NUMBERS.test(text.trim()) ? /\D+/ : /,(?![^(]*\))/);
  if (parts.length > 3 || parts.some((part) => part.trim() === ""))
    throw badInput(`"${text}" is not one to three sizes, such as 64,64.`);
  return parts.map(sizeFrom);
}

export function valueFrom(text: string): Value {
  const value = parseValue(text);
  if (value === undefined) throw badInput(`"${text}" is not a number.`);
  return value;
}

const wordsOf = (text: string) =>
  text
    .replace(/^\s*\[(.*)\]\s*$/s, "$1")
    .split(/[\s,;]+/)
    .filter(Boolean);

const isStructured = (text: string) => /^\s*(\{|\[.*[[{])/s.test(text);

/** Whether a text is values, and not an expression such as `N + 1`, a word or a file's name. */
export const isValues = (text: string) =>
  isStructured(text) || (wordsOf(text).length > 0 && wordsOf(text).every((word) => parseValue(word) !== undefined));

/** Numbers with commas, semicolons or spaces between them, or JSON for structs. */
export function valuesFrom(text: string): NestedValue[] {
  if (!isStructured(text)) return wordsOf(text).map(valueFrom);
  try {
    return JSON.parse(`[${text}]`);
  } catch (error) {
    throw badInput(`"${text}" is not JSON: ${messageOf(error)}`);
  }
}

export function oneOrMany(text: string): NestedValue {
  const values = valuesFrom(text);
  return values.length === 1 && values[0] !== undefined ? values[0] : values;
}

/** `1/3`, or `1.0f / 3`. */
function fractionFrom(text: string): number | undefined {
  const [above, below, ...more] = text.split("/").map((part) => parseValue(part.trim()));
  return typeof above === "number" && typeof below === "number" && below !== 0 && more.length === 0
    ? above / below
    : undefined;
}

/**
 * A scalar, vector or struct for this parameter, or an expression of the defines and `step`. Refuses what would
 * be misread. Whether the type can hold the value is for the plan to say.
 */
export function scalarFrom(text: string, parameter: Pick<Parameter, "name" | "type">, defines: Scope): Argument {
  const { name } = parameter;
  const layout = builtinLayout(elementType(parameter));
  const takesFractions = layout?.slots.every(({ scalar }) => isFloat(scalar));
  if (takesFractions && layout?.slots.length === 1 && /^-?\d+,\d+$/.test(text))
    throw badInput(`${layout.type} takes one number, with a point: ${text.replace(",", ".")}`);
  const value = isValues(text) ? oneOrMany(text) : takesFractions === false ? undefined : fractionFrom(text);
  if (value !== undefined) return { name, value };
  if (takesFractions && text.includes("/")) {
    let isCut = false;
    // Among the names that the defines lack are `step` and the local size.
    evaluate(
      text,
      (other) => defines(other) ?? "1",
      () => {
        isCut = true;
      },
    );
    if (isCut)
      throw badInput(`An expression counts in whole numbers, so ${text} would lose its fraction. Give the number.`);
  }
  return { name, expr: text };
}
