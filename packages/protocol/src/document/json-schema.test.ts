import { readdirSync, readFileSync } from "node:fs";
import Ajv from "ajv";
import { expect, test } from "vitest";
import { documentJsonSchema } from "./json-schema.ts";

const examples = new URL("../../../../examples/", import.meta.url);

test("the published schema is the document's. `vitest run json-schema -u` writes it", async () => {
  const text = `${JSON.stringify(documentJsonSchema(), null, 2)}\n`;
  await expect(text).toMatchFileSnapshot("../../../../docs/clplay.schema.json");
});

test("another validator takes every example by it, and refuses wrong types", () => {
  const isValid = new Ajv({ strict: false, validateFormats: false }).compile(documentJsonSchema());
  const names = readdirSync(examples).filter((name) => name.endsWith(".clplay.json"));
  const documents = names.map((name) => JSON.parse(readFileSync(new URL(name, examples), "utf8")));
  expect(documents.length).toBeGreaterThan(5);
  expect(documents.filter((document) => !isValid({ ...document, $schema: "clplay.schema.json" }))).toEqual([]);
  const faults = [{ version: 9 }, { steps: [] }, { buffers: { x: { init: { kind: "rand" } } } }, { launches: [{}] }];
  expect(faults.filter((fault) => isValid({ ...documents[0], ...fault }))).toEqual([]);
});
