import { expect, test } from "vitest";
import { checkFields, parseDocument } from "../index.ts";

const opened = (rest) => parseDocument(JSON.stringify({ version: 1, main: "k", files: { k: "" }, ...rest }), "It");
const buffer = (y) => ({ buffers: { y } });
const launch = (fields) => ({ launches: [{ kernel: "k", ...fields }] });

test.each([
  [buffer({ expected: {} }), "buffers.y.expected is not a field of a document. Did you mean `expect`?"],
  [buffer({ Expect: {} }), "`expect`?"],
  [buffer({ expcet: {} }), "`expect`?"],
  [buffer({ expectation: {} }), "`expect`?"],
  [buffer({ init: { kind: "random", sead: 1 } }), "`seed`?"],
  [buffer({ expect: { reference: [{ kernel: "r", globl: [1] }] } }), "buffers.y.expect.reference[0].globl"],
  [launch({ local_size: [4] }), "`local`?"],
  [launch({ arguments: [] }), "`args`?"],
  [{ step: 4 }, "`steps`?"],
  [{ tune: { contraints: [] } }, "`constraints`?"],
  [{ expect: {} }, "expect is in the wrong place. A field of that name belongs in buffers[…]."],
  [launch({ args: [{ buffer: "y", expect: {} }] }), "launches[0].args[0].expect is in the wrong place"],
  [launch({ steps: 4 }), "belongs at the top level"],
  [buffer({ abs: 1 }), "belongs in buffers[…].expect."],
  [buffer({ init: { kind: "ramp", seed: 1 } }), 'belongs in buffers[…].init of the kind "random".'],
])("%j opens whole, but does not run", (fields, message) => {
  expect(opened(fields)).toMatchObject(fields);
  expect(() => checkFields(opened(fields))).toThrow(message);
});

test.each(["name", "title", "description", "comment", "notes", "author", "_expect", "constructor", "__proto__"])(
  "%s gets a warning",
  (field) => {
    const warnings = checkFields(opened({ [field]: "x", ...buffer({ [field]: "x" }), ...launch({ [field]: "x" }) }));
    expect(warnings.map(({ severity }) => severity)).toEqual(["warning", "warning", "warning"]);
  },
);

test("names that are the user's own are no fields", () => {
  const fields = {
    $schema: "s.json",
    defines: { expected: 1 },
    buffers: { step: { init: { kind: "constant", value: { expected: 1 } } } },
  };
  expect(checkFields(opened(fields))).toEqual([]);
});

test("a mistake is found behind any number of other fields", () => {
  const many = Object.fromEntries(Array.from({ length: 100 }, (_, at) => [`remark${at}`, 1]));
  expect(() => checkFields(opened(buffer({ ...many, expected: {} })))).toThrow("`expect`?");
});

test("a key __proto__ is kept, and checked like any other", () => {
  const named = (spec) => opened({ buffers: { ["__proto__"]: spec } });
  expect(Object.entries(named({ count: 4 }).buffers)).toEqual([["__proto__", { count: 4 }]]);
  expect(() => named({ count: [] })).toThrow("buffers.__proto__.count");
});
