import { sizesFrom } from "@clplay/experiment/typed";
import type { NestedValue, Size } from "@clplay/protocol";

/** Empty text leaves the sizes open. */
export const sizesOrOpen = (text: string) => (text ? sizesFrom(text) : undefined);

export const sizesText = (sizes?: Size[]) => sizes?.join(", ") ?? "";

const itemText = (value: NestedValue) => (typeof value === "object" ? JSON.stringify(value) : String(value));

export const valuesText = (value: NestedValue = []) =>
  Array.isArray(value) ? value.map(itemText).join(", ") : itemText(value);
