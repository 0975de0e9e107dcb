import { checkFields, parseDocument, withFormat } from "@clplay/protocol";
import { expect, test } from "vitest";
import { withoutUnreadData } from "../plan/index.ts";
import { slowdownOf, timeOfRuns, withCase, withCaseNamed } from "./index.ts";

const launch = (kernel, value) => ({ kernel, global: ["N"], args: [{ buffer: "x" }, { name: "by", value }] });
const document = {
  version: 1,
  main: "k.cl",
  files: { "k.cl": "" },
  defines: { N: 4, M: 1 },
  buffers: { x: { count: "N", init: { kind: "ramp" }, expect: { reference: [launch("plain", 2)] } } },
  launches: [launch("k", 2)],
};

test("a case changes what it names, in reference launches too", () => {
  const changes = {
    defines: { N: 8 },
    args: { by: 3 },
    local: [2],
    steps: 5,
    buffers: { x: { init: { kind: "zero" } } },
  };
  expect(withCase(document, { name: "a", ...changes })).toEqual({
    ...document,
    defines: { N: 8, M: 1 },
    steps: 5,
    buffers: { x: { count: "N", init: { kind: "zero" }, expect: { reference: [launch("plain", 3)] } } },
    launches: [{ ...launch("k", 3), local: [2] }],
  });
  expect(withCase(document, { name: "a", buffers: { x: { expect: null } } }).buffers.x).not.toHaveProperty("expect");
});

test.each([
  [{ buffers: { constructor: { count: 1 } } }, 'Case a: the document has no buffer "constructor"'],
  [{ args: { times: 1 } }, 'no launch has an argument with the name "times"'],
  [{ global: [1], launches: [launch("k", 1), launch("k", 2)] }, "are for one launch"],
])("refuses the case %j", (changes, message) => {
  expect(() => withCase(document, { name: "a", ...changes })).toThrow(message);
});

test("a document's cases are checked as its other fields are", () => {
  const having = (...cases) => parseDocument(JSON.stringify({ ...document, cases }), "It");
  expect(() => having({ name: "a" }, { name: "a" })).toThrow("two cases have the same name");
  expect(() => having()).toThrow("cases");
  expect(() => checkFields(having({ name: "a", fail: "races" }))).toThrow("Did you mean `fails`?");
  expect(() => checkFields(having({ name: "a", expect: {} }))).toThrow("cases[0].expect is in the wrong place");
  expect(() => checkFields(having({ name: "a", buffers: { x: { expect: { values: [1], ulps: 1 } } } }))).toThrow(
    "Did you mean `ulp`?",
  );
  for (const stray of [{ N: "8" }, { inputs: { x: [1] } }, { check: true }])
    expect(() => checkFields(having({ name: "a", ...stray }))).toThrow("is not a field of a case");
  expect(checkFields(having({ name: "a", description: "b", _skip: true }))).toHaveLength(2);
  expect(() => withCaseNamed(having({ name: "a" }), "b")).toThrow("The cases are:\n  a");
});

test("a document that is passed on keeps the data of its cases, and is format 2", () => {
  const files = { ...document.files, "in.bin": { base64: "" }, "out.npy": { base64: "" }, "idle.bin": { base64: "" } };
  const buffers = { x: { init: { kind: "file", file: "in.bin" }, expect: { file: "out.npy" } } };
  const passed = withFormat(withoutUnreadData({ ...document, files, cases: [{ name: "a", buffers }] }));
  expect([passed.version, Object.keys(passed.files)]).toEqual([2, ["k.cl", "in.bin", "out.npy"]]);
});

test.each([
  ["past all", [13, 1], [10, 1], "cpu", true],
  ["within the threshold", [11.9, 0], [10, 0], "cpu", false],
  ["within the noise", [13, 5], [10, 2], "cpu", false],
  ["faster", [1, 0], [10, 0], "cpu", false],
  ["within what a CPU's processes differ by", [0.09, 0], [0.01, 0], "cpu", false],
  ["the same on a GPU", [0.09, 0], [0.01, 0], "gpu", true],
])("a slowdown %s", (_, now, before, type, counts) => {
  const [a, b] = [now, before].map(([medianMs, spreadMs]) => ({ medianMs, spreadMs }));
  expect(slowdownOf(a, b, 20, { type }) !== undefined).toBe(counts);
});

test("one slow run moves neither the time nor the noise, and unequal steps are no noise", () => {
  const runs = [10, 11, 90, 12, 10].map((medianMs) => ({ launches: [{ medianMs, spreadMs: 1 }] }));
  expect(timeOfRuns(runs)).toEqual({ medianMs: 11, spreadMs: 2 });
  expect(timeOfRuns([{ launches: [], total: { meanMs: 5, medianMs: 1, spreadMs: 9 } }])).toEqual({
    medianMs: 5,
    spreadMs: 0,
  });
});
