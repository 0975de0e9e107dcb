import type { NestedValue, Size } from "@clplay/protocol";

/** What is not set has no text, and no text sets nothing. */
export const ifGiven = <From, To>(given: From | undefined, convert: (given: From) => To) =>
  given === undefined ? undefined : convert(given);

export const sizesText = (sizes?: Size[]) => sizes?.join(", ");

const itemText = (value: NestedValue) => (typeof value === "object" ? JSON.stringify(value) : String(value));

export const valuesText = (value: NestedValue) =>
  Array.isArray(value) ? value.map(itemText).join(", ") : itemText(value);
