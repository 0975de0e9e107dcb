import { expect, test } from "vitest";
import { keyOf } from "./keys.ts";

test.each([
  ["Russian", "ы", "KeyS", 83, "S"],
  ["Russian", "ю", "Period", 190, "."],
  ["Russian", ".", "Slash", 191, "/"],
  ["Greek", "ζ", "KeyZ", 90, "Z"],
  ["Dvorak", "o", "KeyS", 79, "O"],
  ["German", "z", "KeyY", 90, "Z"],
  ["Turkish", "ç", "Period", 220, "Ç"],
  ["any", "Enter", "NumpadEnter", 13, "Enter"],
])("on a %s layout, %s at %s", (_, key, code, keyCode, meant) => {
  expect(keyOf({ key, code, keyCode })).toBe(meant);
});
