import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import {
  binaryRecordSchema,
  checkFields,
  decodeLink,
  documentOf,
  encodeLink,
  parseDocument,
  withFormat,
} from "../index.ts";

const stored = (format) => readFileSync(new URL(`../fixtures/format-${format}.clplay.json`, import.meta.url), "utf8");

test.each([1, 2])("a document of format %i opens whole, has no stray field, and is written as it was", (format) => {
  const document = parseDocument(stored(format), "It");
  expect(withFormat(document)).toEqual(JSON.parse(stored(format)));
  expect(checkFields(document)).toEqual([]);
});

test("a binary's record opens whole, with its layouts and usages", () => {
  const record = JSON.parse(readFileSync(new URL("../fixtures/record-1.json", import.meta.url), "utf8"));
  expect(binaryRecordSchema.parse(record)).toEqual(record);
});

const launch = (argument) => [{ kernel: "k", args: [argument] }];

test.each([
  [2, { prelude: ["k.cl"] }],
  [2, { kernelClass: "K" }],
  [2, { launches: launch({ buffer: null }) }],
  [2, { launches: launch({ buffer: "x", offset: 0 }) }],
  [2, { launches: launch({ file: "k.cl" }) }],
  [2, { buffers: { x: { expect: { reference: launch({ buffer: null }) } } } }],
  [2, { buffers: { x: { view: "rgba" } } }],
  [2, { buffers: { x: { propose: true } } }],
  [2, { buffers: { x: { init: { kind: "random", bits: 6 } } } }],
  [2, { buffers: { x: { image: { order: "R", channelType: "FLOAT", kind: "1d" } } } }],
  [1, { version: 2, prelude: [], launches: launch({ buffer: "x" }) }],
])("a link has format %i for %j", async (version, fields) => {
  const document = { ...documentOf("k.cl", ""), ...fields };
  expect(await decodeLink(await encodeLink(document, "http://localhost"))).toEqual({ ...document, version });
});
