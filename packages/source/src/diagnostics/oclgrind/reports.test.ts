import { readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { OclgrindReports } from "../index.ts";
import { marked, outline, sourcesOf } from "../testing/helpers.ts";

// Standard error of Oclgrind 21.10, for programs built with `-I inc0`.
const folder = new URL("../fixtures/oclgrind/", import.meta.url);
const names = readdirSync(folder).map((file) => file.replace(".json", ""));

function recorded(name) {
  const { files, wrapped, stderr, expected } = JSON.parse(readFileSync(new URL(`${name}.json`, folder), "utf8"));
  return { sources: sourcesOf(files, { wrapped }), stderr, expected };
}

function read(sources, chunks) {
  const reports = new OclgrindReports(sources);
  for (const chunk of chunks) reports.push(chunk);
  return reports.diagnostics();
}

test.each(names)("%s", (name) => {
  const { sources, stderr, expected } = recorded(name);
  const seen = read(sources, [stderr]).map((one) => ({
    at: outline(one),
    on: marked(one, sources),
    message: one.message,
    count: one.count,
  }));
  expect(seen).toEqual(expected);
});

test("chunks can end anywhere, and looking in between changes nothing", () => {
  const property = fc.property(fc.constantFrom(...names), fc.integer({ min: 1, max: 200 }), (name, size) => {
    const { sources, stderr } = recorded(name);
    const reports = new OclgrindReports(sources);
    for (let start = 0; start < stderr.length; start += size) {
      reports.push(stderr.slice(start, start + size));
      reports.diagnostics();
    }
    expect(reports.diagnostics()).toEqual(read(sources, [stderr]));
  });
  fc.assert(property, { seed: 5, numRuns: 60 });
});

test("other text is no fault", () => {
  expect(read(sourcesOf(""), ["1 warning generated.\n\tindented\nInvalid read\n"])).toEqual([]);
});

test("code that has lost its line names the kernel", () => {
  const { sources, stderr } = recorded("unaligned");
  const [fault] = read(sources, [stderr.replace("line 3 (column 41)", "line 0 (column 0)")]);
  expect(outline(fault)).toBe("error");
  expect(fault.message).toMatch(/in kernel k$/);
});

test("a flood of repeats is counted, and a flood of places is cut off", () => {
  const { sources, stderr } = recorded("unaligned");
  expect(read(sources, Array(20_000).fill(stderr)).map(({ count }) => count)).toEqual([20_000]);
  const places = Array.from({ length: 5000 }, (_, index) => stderr.replace("line 3", `line ${index + 1}`));
  const diagnostics = read(sources, places);
  expect(diagnostics.length).toBeLessThanOrEqual(1000);
  expect(diagnostics.at(-1).message).toBe(`${5001 - diagnostics.length} more reports are not listed`);
});

test("a line longer than the longest string is passed over", () => {
  const { sources, stderr } = recorded("unaligned");
  expect(read(sources, [...Array(1100).fill("x".repeat(2 ** 20)), stderr])).toEqual(read(sources, [stderr]));
});
