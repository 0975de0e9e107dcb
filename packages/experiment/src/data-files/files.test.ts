import { ClplayError, scalarNames } from "@clplay/protocol";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { builtinLayout, Elements, scalars } from "../data/index.ts";
import { fixture, flat, read, write } from "./testing/files.ts";

const scalarName = fc.constantFrom(...scalarNames);
const vectors = fc.tuple(scalarName, fc.constantFrom("", "2", "3", "16")).map((parts) => builtinLayout(parts.join("")));
const structs = fc.array(scalarName, { minLength: 2, maxLength: 5 }).map((names) => ({
  type: "Record",
  size: names.length * 8,
  slots: names.map((scalar, at) => ({ path: `f${at}`, scalar, offset: (at + 1) * 8 - scalars[scalar].size })),
}));
const buffers = fc.tuple(fc.oneof(vectors, structs), fc.integer({ min: 1, max: 6 })).chain(([layout, count]) => {
  const length = count * layout.size;
  return fc.uint8Array({ minLength: length, maxLength: length }).map((bytes) => new Elements(layout, bytes));
});

it.each(["raw", "npy", "csv"])("reads back any buffer that it has written as %s", async (format) => {
  const check = async (elements) => {
    expect(read(await write(format, elements), format, elements.layout).values).toEqual(flat(elements));
  };
  await fc.assert(fc.asyncProperty(buffers, check), { seed: 1, numRuns: 300 });
});

it.each(["npy", "csv", "png"])("reads a damaged %s file or says what is wrong, and never crashes", async (format) => {
  const good = await write(format, new Elements(builtinLayout("uchar4"), Uint8Array.from(Array(64).keys())));
  const check = (edits, length) => {
    const file = Buffer.from(good.subarray(0, length));
    for (const [at, byte] of edits) file[at] = byte;
    try {
      return read(file, format, "float4").values.length % 4 === 0;
    } catch (error) {
      return error instanceof ClplayError;
    }
  };
  const edits = fc.array(fc.tuple(fc.nat(good.length), fc.nat(255)), { maxLength: 3 });
  fc.assert(fc.property(edits, fc.nat(2 * good.length), check), { seed: 1, numRuns: 1000 });
});

it("refuses raw bytes that are not whole elements", () => {
  expect(() => read(new Uint8Array(12), "raw", "float3")).toThrow("which takes 16 each");
});

describe("a file that is raw by its name", () => {
  const padded = (text) => Buffer.from(text.padEnd(64, "\x01"), "latin1");
  const text = (content) => Buffer.from(content.padEnd(Math.ceil(content.length / 4) * 4, "\n"));

  it.each([
    ["a JPEG", padded("\xff\xd8\xff\xe0\0\x10JFIF")],
    ["a PNG", padded("\x89PNG\r\n\x1a\n")],
    ["a NumPy array", padded("\x93NUMPY")],
    ["a NumPy archive", fixture("one-array.npz")],
    ["compressed", padded("\x1f\x8b\x08\0")],
    ["an HDF5 file", padded("\x89HDF\r\n")],
    ["UTF-16 text", Buffer.from("\uFEFF1.5,2.5", "utf16le")],
    ["text", text("1 2")],
    ["text", text("Größe\n1.5\n2.5\n")],
    ["text", text("Some words of prose")],
  ])("is refused if it is %s, unless its format says raw", (what, file) => {
    expect(() => read(file, { file: "x.dat" }, "float")).toThrow(`it is ${what}, not raw float values`);
    expect(read(file, { file: "x.dat", format: "raw" }, "uchar").values).toEqual([...file]);
  });

  it("may be prose for a kernel that takes bytes, but not a table of numbers", () => {
    expect(read("Call me at 5, or 6\n", { file: "x.dat" }, "char").values).toHaveLength(19);
    expect(() => read("1,2\n3,4\n", { file: "x.dat" }, "uchar")).toThrow("it is text");
  });

  it("is read if it holds numbers", () => {
    const floats = fc.float32Array({ minLength: 4, maxLength: 40, noNaN: true });
    const check = (values) => {
      expect(read(values.buffer, { file: "x.bin" }, "float").values).toEqual([...values]);
    };
    fc.assert(fc.property(floats, check), { seed: 1, numRuns: 1000 });
  });
});
