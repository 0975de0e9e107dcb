import type * as z from "zod";

type Area = "localStorage" | "sessionStorage";

/** Settings are conveniences: one that is damaged, or that the browser will not keep, falls back to its default. */
export function readSetting<Value>(
  key: string,
  schema: z.ZodType<Value>,
  area: Area = "localStorage",
): Value | undefined {
  try {
    return schema.parse(JSON.parse(window[area].getItem(key) ?? ""));
  } catch {
    return undefined;
  }
}

export function writeSetting(key: string, value: unknown, area: Area = "localStorage"): void {
  try {
    window[area].setItem(key, JSON.stringify(value));
  } catch {
    // As above.
  }
}
