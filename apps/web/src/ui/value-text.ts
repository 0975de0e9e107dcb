import { parseValue } from "@clplay/experiment/data";
import { badInput, type NestedValue, type Size, type Value } from "@clplay/protocol";

export const sizeFrom = (text: string): Size => (/^\d+$/.test(text.trim()) ? Number(text) : text.trim());

/** `64, 64` or `64x64`; a comma within an expression's brackets belongs to it. Empty text leaves the sizes open. */
export const sizesFrom = (text: string) =>
  text === "" ? undefined : text.split(/^\d+(\s*[x×]\s*\d+)+$/.test(text) ? /[x×]/ : /,(?![^(]*\))/).map(sizeFrom);

export const sizesText = (sizes?: Size[]) => sizes?.join(", ") ?? "";

export function valueFrom(text: string): Value {
  const value = parseValue(text);
  if (value === undefined) throw badInput(`"${text}" is not a number.`);
  return value;
}

/** Numbers with commas or spaces between them, or JSON for structs. */
export function valuesFrom(text: string): NestedValue[] {
  return /^[[{]/.test(text)
    ? JSON.parse(`[${text}]`)
    : text
        .split(/[\s,;]+/)
        .filter(Boolean)
        .map(valueFrom);
}

export function oneOrMany(text: string): NestedValue {
  const values = valuesFrom(text);
  return values.length === 1 && values[0] !== undefined ? values[0] : values;
}

const itemText = (value: NestedValue) => (typeof value === "object" ? JSON.stringify(value) : String(value));

export const valuesText = (value: NestedValue = []) =>
  Array.isArray(value) ? value.map(itemText).join(", ") : itemText(value);
