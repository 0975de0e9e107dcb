import { expect, test } from "vitest";
import { splitAtCode, withQuotes } from "./code-marks.ts";

test("only a pair of backticks marks code", () => {
  expect(splitAtCode("Run `clplay a.cl`, or `x`.")).toEqual(["Run ", "clplay a.cl", ", or ", "x", "."]);
  expect(withQuotes("`a[i]` is read")).toBe("'a[i]' is read");
  for (const text of ["in `main': undefined reference to `f'", "stray '`' in program"])
    expect(splitAtCode(text)).toEqual([text]);
});
