import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeSource, encodeSource, likelyMain } from "./index.ts";

test("a file that is read and saved keeps its bytes", () => {
  const line = fc.uint8Array({ min: 32 }).map((bytes) => Buffer.from(bytes).toString("latin1"));
  const form = [fc.constantFrom("\n", "\r\n"), fc.constantFrom("utf8", "latin1"), fc.constantFrom("", "\uFEFF")];
  const unharmed = fc.property(fc.array(line), ...form, (lines, end, encoding, bom) => {
    const bytes = Buffer.concat([Buffer.from(bom), Buffer.from(lines.join(end), encoding)]);
    const { text, format } = decodeSource(bytes, "k.cl");
    expect(text).not.toContain("\r");
    expect(Buffer.from(encodeSource(text, format))).toEqual(bytes);
  });
  fc.assert(unharmed, { seed: 1, numRuns: 500 });
});

test("UTF-8 that holds a replacement character is still UTF-8", () => {
  expect(decodeSource(Buffer.from("é \uFFFD"), "k.cl").text).toBe("é \uFFFD");
});

test("a Latin-1 file that gains a character beyond Latin-1 is saved as UTF-8", () => {
  const { format } = decodeSource(Buffer.from("é", "latin1"), "k.cl");
  expect(Buffer.from(encodeSource("é π", format)).toString()).toBe("é π");
});

test("a folder's main file is main.*, else the first with a kernel", () => {
  const files = { "a.h": "", "b.cl": "// kernel", "c.CL": "kernel void k() {}" };
  expect(likelyMain(files)).toBe("c.CL");
  expect(likelyMain({ ...files, "src/main.cl": "" })).toBe("src/main.cl");
});
