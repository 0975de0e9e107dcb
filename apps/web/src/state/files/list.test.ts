import { expect, test } from "vitest";
import { error } from "../testing/fake-host.ts";
import { sortedFiles, troublesOf } from "./list.ts";

test("files are sorted as people do it, and each has its worst problem", () => {
  const sorted = ["a.cl", "K2.cl", "k10.cl", "z.h", "lib/b.h", "lib/c.h", "lib/a/a.h"];
  expect(sortedFiles(sorted.toReversed())).toEqual(sorted);
  const at = (file, severity) => error("", { file, severity });
  const troubles = troublesOf([at("a", "error"), at("a", "warning"), at("b", "warning"), at("c", "note")]);
  expect([troubles.a, troubles.b, troubles.c, troubles.constructor]).toEqual([
    "error",
    "warning",
    undefined,
    undefined,
  ]);
});
