import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { errorCodes, formatBytes, limits, methods } from "./index.ts";

const page = (name) => readFileSync(new URL(`../../../docs/${name}`, import.meta.url), "utf8");

/** The first two cells of each row that starts with a name in backticks, below one heading. */
function rows(text, heading) {
  const section = text.split(`${heading}\n`)[1].split("\n## ")[0];
  return Object.fromEntries([...section.matchAll(/^\| `(\w+)` \| (.*?) \|/gm)].map(([, name, cell]) => [name, cell]));
}

test("docs/limits.md gives every limit's present value", () => {
  const shown = ([name, value]) =>
    name.endsWith("Bytes") ? formatBytes(value) : value.toLocaleString("en") + (name.endsWith("Seconds") ? " s" : "");
  const expected = Object.fromEntries(Object.entries(limits).map((entry) => [entry[0], shown(entry)]));
  expect(rows(page("limits.md"), "# Limits")).toEqual(expected);
});

test("docs/protocol.md has every method and every error code", () => {
  const text = page("protocol.md");
  expect(Object.keys(rows(text, "## Methods")).sort()).toEqual(Object.keys(methods).sort());
  const codes = Object.entries(errorCodes).map(([kind, code]) => [kind, String(code)]);
  expect(rows(text, "## Errors")).toEqual(Object.fromEntries(codes));
});
