import { readFileSync } from "node:fs";
import { posix, win32 } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import {
  ClplayError,
  checkDocument,
  documentOf,
  documentSchema,
  fileNameProblem,
  limits,
  parseDocument,
} from "../index.ts";

const stored = readFileSync(new URL("../fixtures/format-1.clplay.json", import.meta.url), "utf8");
const check = (fields) => () => checkDocument({ ...documentOf("k.cl", ""), ...fields }, "It");
const withValues = (values) => ({ buffers: { x: { init: { kind: "values", values } } } });

test("a document of format 1 that uses every field opens unchanged", () => {
  expect(parseDocument(stored, "It")).toEqual(JSON.parse(stored));
  expect([...Object.keys(JSON.parse(stored)), "prelude", "cases", "capture", "kernelClass"].sort()).toEqual(
    Object.keys(documentSchema.shape).sort(),
  );
});

test("unknown fields survive at every level", () => {
  const document = JSON.parse(stored);
  const { buffers, launches, device, tune, files } = document;
  const { args } = launches[0];
  const parts = [document, device, tune, files["data/x.bin"], launches[0], args[0], args[4].sampler];
  for (const part of [...parts, buffers.zero, buffers.zero.init, buffers.zero.expect, buffers.picture.image])
    part.later = { kept: [1] };
  expect(parseDocument(JSON.stringify(document), "It")).toEqual(document);
});

test("only a document on disk can name a path", () => {
  const text = JSON.stringify(documentOf("k.cl", { path: "k.cl" }));
  expect(parseDocument(text, "It", documentSchema).files).toEqual({ "k.cl": { path: "k.cl" } });
  expect(() => parseDocument(text, "It")).toThrow("command line");
});

test.each([
  [{ version: 3 }, "has format 3, and this clplay reads up to format 2"],
  [{ prelude: ["a.cl"] }, 'prelude: "a.cl" is not among the files'],
  [{ launches: [{ kernel: "k", args: [{ value: 0, offset: 1 }] }] }, "an offset needs a buffer"],
  [{ version: "1" }, "version: expected the number 1"],
  [{ main: "other.cl" }, '"other.cl" is not among the files'],
  [{ main: "constructor" }, "is not among the files"],
  [{ files: { "k.cl": "", "k.cl/a.h": "" } }, "both a file and a folder"],
  [{ files: { "k.cl": 1 } }, "expected text"],
  [{ defines: { "1x": "" } }, "a C identifier"],
  [{ defines: { X: "1\n#include <a>" } }, "one line"],
  [{ defines: { X: null } }, "defines.X: expected text or a number"],
  [{ launches: [{ kernel: "k", global: [1.5] }] }, "launches[0].global[0]"],
  [{ main: undefined }, "main: it is missing, and should be text"],
  [{ options: ["-w"] }, "options: expected text, not a list"],
  [{ tune: { budget: Number.NaN } }, /budget: expected a number$/],
  [{ tune: { budget: 1.5 } }, "budget: expected a whole number, not 1.5"],
  [{ tune: { budget: 0 } }, "budget: expected more than 0"],
  [{ launches: [{ kernel: "k", global: [1, 1, 1, 1] }] }, "global: expected at most 3 items"],
  [{ buffers: { x: { view: "heat" } } }, '"rgba" or "argb", not "heat"'],
  [{ buffers: { x: { init: { kind: "ones" } } } }, 'init.kind: expected "zero", "constant"'],
  [{ files: { "k.cl": { base64: "?" } } }, "expected base64"],
])("%j is refused with its cause", (fields, message) => {
  expect(check(fields)).toThrow(message);
});

test.each([
  [{ platform: {}, device: {}, environment: {} }, "is a device report, not"],
  [{ platform: "", device: "", binarySha256: "" }, "is a binary's record, not"],
  [{ clplayBaseline: 1, devices: {} }, "is a baseline of times, not"],
  [{ results: [] }, "is a command's output, not"],
  [{ name: "a-package", version: "1.0.0" }, "is not a clplay document"],
  [[1], "is not a clplay document"],
  [null, "is not a clplay document"],
])("%j is called what it is", (value, message) => {
  expect(() => checkDocument(value, "It")).toThrow(`It ${message}`);
});

test("each limit of a document is named", () => {
  const files = (count, text) => ({ main: "0", files: { ...Array(count).fill(text) } });
  const deep = JSON.parse("[".repeat(50_000) + "]".repeat(50_000));
  expect(check(files(limits.fileCount, ""))).not.toThrow();
  expect(check(files(limits.fileCount + 1, ""))).toThrow("5000 files");
  expect(check(files(1, " ".repeat(limits.sourceBytes + 1)))).toThrow("16 MiB");
  expect(check(files(5, " ".repeat(limits.sourceBytes)))).toThrow("64 MiB");
  expect(() => parseDocument(" ".repeat(limits.documentBytes + 1), "It")).toThrow("64 MiB");
  expect(check(withValues(deep))).toThrow("100 levels of nesting");
  expect(check({ later: deep })).toThrow("100 levels of nesting");
  expect(check(withValues(Array(500_000).fill("x")))).toThrow("100000 fields and strings");
});

test("a long list of numbers is fine, and a long list of faults is reported by its first", () => {
  expect(check(withValues(Array(500_000).fill(1)))).not.toThrow();
  expect(check(withValues(Array(500_000).fill(null)))).toThrow("values[0]");
});

test("any value in any place is accepted or gets a message for the user", () => {
  const places = (value) =>
    typeof value === "object" ? Object.keys(value).flatMap((key) => [[value, key], ...places(value[key])]) : [];
  const replaced = fc.property(fc.nat(), fc.jsonValue({ maxDepth: 2 }), (pick, value) => {
    const document = JSON.parse(stored);
    const all = places(document);
    const [holder, key] = all[pick % all.length];
    holder[key] = value;
    try {
      expect(parseDocument(JSON.stringify(document), "It").version).toBe(1);
    } catch (error) {
      expect(error).toBeInstanceOf(ClplayError);
      expect(error.message).not.toMatch(/Invalid |received|Too (big|small)|undefined|right form/);
    }
  });
  fc.assert(replaced, { seed: 3, numRuns: 400 });
});

test.each(["../a", "/a", "a/../../b", "a//b", "C:/a", "a\\b", "a\0", "\x1b[2J", "nul.h", ".. /a", "", "é".repeat(128)])(
  "%j cannot be a file's name",
  (name) => {
    expect(check({ files: { "k.cl": "", [name]: "" } })).toThrow(fileNameProblem(name) ?? "no problem was found");
  },
);

test("an accepted name stays within its folder on every system", () => {
  const name = fc.string({ unit: fc.constantFrom(".", "..", "/", "\\", "a", " ", ":", "é"), maxLength: 6 });
  const staysInside = fc.property(name, (text) => {
    fc.pre(fileNameProblem(text) === undefined);
    expect(posix.resolve("/build", text)).toMatch(/^\/build\/./);
    expect(win32.resolve("C:\\build", text)).toMatch(/^C:\\build\\./);
  });
  fc.assert(staysInside, { seed: 4, numRuns: 500 });
});
