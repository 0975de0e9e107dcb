import { expect, test } from "vitest";
import { problemRows } from "./problem-rows.ts";

const race = (line) => ({ severity: "error", message: "data race", hint: "No barrier.", line, workItem: {} });
const findings = [race(1), { severity: "note", message: "read here", line: 2 }, race(3)];
const warning = { severity: "warning", message: "unused", hint: "Remove it.", line: 9 };
const shown = (...given) => problemRows(...given).map(({ diagnostic, hint }) => [diagnostic.line, hint].join(" "));

test("a run's findings are told in full once, and so is their hint", () => {
  expect(shown(findings)).toEqual(["1 No barrier.", "2 ", "3 "]);
  expect(shown([warning, ...findings], findings)).toEqual(["9 Remove it.", "1 ", "3 "]);
});
