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

test("mixed line ends stay, on lines that are untouched and on those that are edited", () => {
  const saved = (original, edit) => {
    const { text, format } = decodeSource(Buffer.from(original), "k.cl");
    return Buffer.from(encodeSource(edit(text), format)).toString();
  };
  const original = "a\r\n}\nb\r\n}\r\nc\rd\n\r\ne";
  expect(saved(original, (text) => `}\n${text.replace("d", "D").replace("b\n", "")}\nf`)).toBe(
    "}\r\na\r\n}\n}\r\nc\rD\n\r\ne\r\nf",
  );
  const mixed = fc.string({ unit: fc.constantFrom("a", "b", "\n", "\r", "\r\n") });
  const lines = fc.string({ unit: fc.constantFrom("a", "b", "\n") });
  const holds = fc.property(mixed, lines, (old, next) => {
    expect(saved(old, (text) => text)).toBe(old);
    expect(decodeSource(Buffer.from(saved(old, () => next)), "k.cl").text).toBe(next);
  });
  fc.assert(holds, { seed: 1, numRuns: 2000 });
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
