import { ClplayError, scalarNames } from "@clplay/protocol";
import fc from "fast-check";
import { decode, encode } from "fast-png";
import { describe, expect, it } from "vitest";
import { builtinLayout, Elements, scalars } from "../data/index.ts";
import { readDataFile, writeDataFile } from "./index.ts";

const flat = (elements) => Array.from({ length: elements.length }, (_, at) => elements.get(at));

function read(file, format, type, target = {}) {
  const layout = typeof type === "string" ? builtinLayout(type) : type;
  const { count, shape, fill } = readDataFile(Buffer.from(file), format, { layout, ...target });
  const elements = new Elements(layout, new Uint8Array(count * layout.size));
  fill(elements.bytes, 0);
  return { values: flat(elements), shape };
}

async function write(format, { layout, bytes }, info = {}) {
  const buffer = { layout, count: bytes.length / layout.size, stats: { min: 0, max: 1 }, ...info };
  const piece = (first, count) => bytes.subarray(first * layout.size, (first + count) * layout.size);
  const pieces = [];
  for await (const part of writeDataFile(format, buffer, piece)) pieces.push(Buffer.from(part));
  return Buffer.concat(pieces);
}

function npy(descr, shape, data, order = "False") {
  const header = `{'descr': ${descr}, 'fortran_order': ${order}, 'shape': ${shape}, }`.padEnd(117);
  return Buffer.concat([Buffer.from(`\x93NUMPY\x01\x00\x76\x00${header}\n`, "latin1"), Buffer.from(data.buffer)]);
}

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

describe(".npy", () => {
  it("converts types, byte order and column order", () => {
    const columns = npy("'<f8'", "(2, 3)", Float64Array.of(1, 4, 2, 5, 3, 6), "True");
    expect(read(columns, "npy", "float")).toEqual({ values: [1, 2, 3, 4, 5, 6], shape: [3, 2] });
    expect(read(npy("'>i2'", "(2,)", Uint8Array.of(1, 0, 255, 254)), "npy", "long").values).toEqual([256n, -2n]);
  });

  it("writes the layout that NumPy reads, without padding", async () => {
    const elements = new Elements(
      builtinLayout("float3"),
      new Uint8Array(Float32Array.of(1, 2, 3, 9, 4, 5, 6, 9).buffer),
    );
    expect(await write("npy", elements)).toEqual(npy("'<f4'", "(2, 3)", Float32Array.of(1, 2, 3, 4, 5, 6)));
  });

  it.each([
    [npy("'<f4'", "(4, 3)", new Float32Array(12)), "float4", "its rows have 3 values, and float4 takes 4"],
    [npy("'<f4'", "(9,)", new Float32Array(2)), "float", "cut off"],
    [npy("'<c8'", "(1,)", new Float32Array(2)), "float", "not a plain integer or float"],
    [npy("[('a', '<f4', (2,))]", "(1,)", new Float32Array(2)), "float", "not a plain integer or float"],
    [npy("'<f4'", "(1,)", Float32Array.of(0.5)), "int", "0.5 is not a whole number"],
  ])("refuses case %#", (file, type, message) => expect(() => read(file, "npy", type)).toThrow(message));
});

describe("CSV", () => {
  it.each([
    "1.5,2\n3,-4",
    "\uFEFFa,b\r\n1.5,2\r\n3,-4\r\n",
    "Results of run 3\n\na;b\n1,5;2\n;\n3;-4\n",
    "sep=;\n1.5;2\n3;-4",
    "# a, b\n1.5\t2\n3\t-4\n# the end, at last\n",
    " 1.5   2\n3 −4e0\n",
    '"1.5","2",\n"3","-4",\n',
  ])("reads %j", (text) => expect(read(text, "csv", "float")).toEqual({ values: [1.5, 2, 3, -4], shape: [2, 2] }));

  it("follows a header that names the fields in another order", () => {
    expect(read("y,x\n1,2\n", "csv", "int2").values).toEqual([2, 1]);
  });

  it.each([
    ["1,2\n3\n4,5", "line 2 has an empty cell"],
    ["a,b,c\n1,2,\n3,4,", 'line 2 has an empty cell under "c"'],
    ["#DIV/0!,2\n3,4", 'line 1: "#DIV/0!" is not a plain number'],
    ["value\nn/a\n3", 'line 2: "n/a"'],
    ["value\nabout 1.5\n3", 'line 2: "about 1.5"'],
    ['value\n1\n""\n3', "line 3"],
    ["1,234;5\n6;7", "may be decimal or part thousands"],
    ["4.000;5\n6;7", "may be decimal or part thousands"],
    ["1,5;2.5", "both points and commas"],
    [",a\n0,1.5\n1,2.5", "may be row numbers"],
    ["a,b", "no numbers"],
    ["1\0", "UTF-16"],
  ])("refuses %j", (text, message) => expect(() => read(text, "csv", "float")).toThrow(message));

  it("refuses rows of three for vectors of four", () => {
    expect(() => read("1,2,3\n".repeat(4), "csv", "float4")).toThrow("its rows have 3 values");
  });
});

describe("PNG", () => {
  const png = encode({ width: 2, height: 1, channels: 3, data: Uint8Array.of(255, 0, 51, 0, 255, 0) });

  it("fits the samples to the type", () => {
    expect(read(png, "png", "uchar4")).toEqual({ values: [255, 0, 51, 255, 0, 255, 0, 255], shape: [2, 1] });
    expect(read(png, "png", "double3").values).toEqual([1, 0, 0.2, 0, 1, 0]);
    expect(read(png, "png", "uchar").values).toEqual([82, 150]);
    expect(read(png, "png", "uchar4", { order: "BGRA" }).values.slice(0, 4)).toEqual([51, 0, 255, 255]);
    const image = { order: "RG", channelType: "UNORM_INT16" };
    expect(read(png, "png", "ushort2", { order: "RG", image }).values).toEqual([65_535, 0, 0, 65_535]);
  });

  it("keeps any picture through writing and reading", async () => {
    const check = async (bytes) => {
      const file = await write("png", new Elements(builtinLayout("uchar4"), bytes), { shape: [3, 2] });
      expect([...decode(file).data]).toEqual([...bytes]);
      expect(read(file, "png", "uchar4")).toEqual({ values: [...bytes], shape: [3, 2] });
    };
    await fc.assert(fc.asyncProperty(fc.uint8Array({ minLength: 24, maxLength: 24 }), check), { seed: 1, numRuns: 30 });
  });
});
