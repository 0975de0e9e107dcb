import { describe, expect, it } from "vitest";
import { builtinLayout, Elements } from "../data/index.ts";
import { fileOfBytes, readDataFile } from "./index.ts";
import { npy, read, structOf, write } from "./testing/files.ts";

describe("CSV", () => {
  it.each([
    "1.5,2\n3,-4",
    "\uFEFFa,b\r\n1.5,2\r\n3,-4\r\n",
    "Results of run 3\n\na;b\n1,5;2\n;\n3;-4\n",
    "sep=;\n1.5;2\n3;-4",
    "# a, b\n1.5\t2\n3\t-4\n# the end, at last\n",
    "1,5 2\n3,0 -4,0\n",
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
    ["about 1.5\n3", 'line 1: "about 1.5"'],
    ["count\nabout 15\n3", 'line 2: "about 15"'],
    ['value\n""\n3', "line 2 has an empty cell"],
    ["Wert,\n1,5,\n2,25,", "may be one number or several"],
    ["1\n#NV\n3", 'line 2: "#NV"'],
    ["1\n#####\n3", 'line 2: "#####"'],
    ["1;2\n#ЗНАЧ!;4\n5;6", 'line 2: "#ЗНАЧ!"'],
    ["#¡DIV/0!,#N/D\n3.5,4", "line 1"],
    ["Err:502\n3", 'line 1: "Err:502"'],
    ["a,b\n1,5,2,5", "line 2 has 4 values under 2 names"],
    ["1.5\n1e39", "line 2: 1e+39 is out of range"],
    ["1\0", "UTF-16"],
  ])("refuses %j", (text, message) => expect(() => read(text, "csv", "float")).toThrow(message));

  it("refuses rows of three for vectors of four", () => {
    expect(() => read("1,2,3\n".repeat(4), "csv", "float4")).toThrow("its rows have 3 values");
  });
});

describe("rows without numbers", () => {
  it.each([
    ["flag\nTRUE\nFALSE\n1\n0", 'line 2: "TRUE"'],
    ["TRUE\n1\n0", 'line 1: "TRUE"'],
    ["x\nmissing\n1\n3", 'line 2: "missing"'],
    ["x\n∞\n1\n3", 'line 2: "∞"'],
    ["x\n1\n#N/A N/A\n3", 'line 3: "#N/A N/A"'],
    ["x,y\n,\n1,2", "line 2 has an empty cell"],
    ["sensor value\nfehlt\n1\n3", 'line 2: "fehlt" is under the header'],
    ["A title\nx,y\nlow,high\n1,2", 'line 3: "low,high" is under the header'],
    ["x,y\nlost\n1,2", 'line 2: "lost" is under the header'],
    ["x\nm\nm\n1", 'line 3: "m" is under the header'],
  ])("refuses %j", (text, message) => expect(() => read(text, "csv", "float")).toThrow(message));

  it.each([
    ["# a remark\ntrue,guess\n\n1.5,2\n,\n", undefined],
    ["x,y\nm/s²,[counts]\n1.5,2", "line 2 has no numbers, and was skipped"],
    ["Title,\n,\nx,y\n1.5,2\n,\n3,4\n,", "lines 1, 5 have no numbers, and were skipped"],
  ])("says what it skips of %j", (text, note) => {
    const target = { layout: builtinLayout("float") };
    expect(readDataFile(fileOfBytes(Buffer.from(text)), { file: "x.csv" }, target).note).toBe(note);
  });
});

describe("names", () => {
  it.each([
    "y [m],x [m]\n1,2",
    "Y (m);X/mm\n1;2",
    "y [m] x [m]\n1 2",
    "y,x\nm,m\n1,2",
    "Y,X\nm,m\n\n1,2",
    "Results, final\ny,x\n1,2",
    "# y,x\n1,2",
    "# columns: y [m] x [m]\n# measured today\n1 2",
    "# x,y\ny,x\n1,2",
    "s1,s0\n1,2",
  ])("give the order in %j", (text) => expect(read(text, "csv", "float2").values).toEqual([2, 1]));

  it.each([
    ["b,g,r,a", undefined, [3, 2, 1, 4]],
    ["Alpha,Red,Green,Blue", undefined, [2, 3, 4, 1]],
    ["a,b,c,d", undefined, [1, 2, 3, 4]],
    ["b,g,r,a", "BGRA", [1, 2, 3, 4]],
    ["r,g,b,a", "BGRA", [3, 2, 1, 4]],
  ])("may be colours: %s for the channels %s", (header, order, values) => {
    expect(read(`${header}\n1,2,3,4`, "csv", "uchar4", { order }).values).toEqual(values);
  });

  it("may look like numbers", async () => {
    const values = [Number.NaN, Infinity, 1, 2];
    const layout = structOf({ nan: "double", inf: "double" });
    const file = await write("csv", new Elements(layout, new Uint8Array(Float64Array.from(values).buffer)));
    expect(read(file, "csv", layout).values).toEqual(values);
  });
});

it("reads 64-bit integers that are written as floats, to the last digit", () => {
  const text = "1.000000000000000000e+18\n-9.007199254740993e15\n9007199254740993.0\n12345678901234500e1";
  const values = [10n ** 18n, -9007199254740993n, 9007199254740993n, 123456789012345000n];
  expect(read(text, "csv", "long").values).toEqual(values);
  expect(read(npy("'<f8'", "(1,)", Float64Array.of(1e18)), "npy", "long").values).toEqual([10n ** 18n]);
});

it("writes tabs into a TSV", async () => {
  const bytes = new Uint8Array(Float32Array.of(1, 5, 2, 25).buffer);
  const text = async (type, info) => String(await write("tsv", new Elements(builtinLayout(type), bytes), info));
  expect(await text("float2")).toBe("x\ty\n1\t5\n2\t25\n");
  expect(await text("float", { shape: [2, 2] })).toBe("1\t5\n2\t25\n");
});

describe("one column", () => {
  it.each([
    "Wert\n1,5\n2\n3,75\n",
    "Messung 3\n\nWert (mm)\r\n1,5\r\n2,0\r\n3,75",
    "sep=;\n1,5\n2\n3,75\n",
    "Temperatur, °C\n1,5\n2\n3,75",
    "Wert\nmm\n1,5\n2\n3,75",
    'A title\n""\nChannel 1\n1.5\n2\n3.75\n',
    "\uFEFFsep=;\r\n15E-1\r\n2\r\n3,75\r\n",
    '"1,5"\n2\n"3,75"\n',
    "#x\n#1,2\n#ID,VALUE\n1.5\n2\n3.75\n",
  ])("reads %j", (text) => expect(read(text, "csv", "float").values).toEqual([1.5, 2, 3.75]));

  it.each([
    ["1,5\n2,25\n", "float", 'line 1: "1,5" may be one number or several'],
    ["1\n2,25\n", "float", 'line 2: "2,25" may be one number or several'],
    ["Results of run 3\n1,5\n2,25\n", "float", 'add the first line "sep=,"'],
    ["1.234,5\n2.345,6\n", "float", "line 1"],
    ["1,234.5\n2,345.6\n", "float", "line 1"],
    ["1,234,567\n2,345,678\n", "int", "line 1"],
    ["Length, m\n1,5\n2,25", "float", 'line 2: "1,5" may be one number or several'],
    ["Wert der Probe\n1,0\n2,0", "int", 'line 2: "1,0" may be one number or several'],
    ["Wert\n1,0\n2,5", "int", "line 3: 2.5 is not a whole number"],
    ["1 234,5\n2 345,6", "float", "line 1"],
    ["1 234\n5 678\n", "int", "line 1"],
    ["count\n1,234\n5,678\n", "float", 'line 2: "1,234" has a "," that may be decimal or part thousands'],
    ["1.000\n2.000\n", "int", 'line 1: "1.000"'],
  ])("refuses %j", (text, type, message) => expect(() => read(text, "csv", type)).toThrow(message));

  it.each([
    ["sep=,\n1,5\n2,25", "float"],
    ["a,b\n1,5\n2,25", "float"],
    ["n,m\n1,5\n2,25", "float"],
    ["Length, m\n1,5\n2,25", "float2"],
    ["1,5\n2,25.0", "float"],
    ["1,5\n2,25", "int"],
    ["1,5\n2,25", "float2"],
    ["1,5\n2,25", "float", { count: 4 }],
  ])("is not what %j is for %s", (text, type, target) => {
    expect(read(text, "csv", type, target).values).toEqual([1, 5, 2, 25]);
  });

  it("may give integers decimals", () => expect(read("Wert\n1,0\n2,0", "csv", "int").values).toEqual([1, 2]));

  it("is not how a saved grid is read", async () => {
    const grid = new Elements(builtinLayout("float"), new Uint8Array(Float32Array.of(1, 5, 2, 25).buffer));
    const file = await write("csv", grid, { shape: [2, 2] });
    expect(read(file, "csv", "float")).toEqual({ values: [1, 5, 2, 25], shape: [2, 2] });
  });
});

describe("a long file", () => {
  const values = Array.from({ length: 120_000 }, (_, at) => at + 0.5);
  const rowsOf = (width, cell = String) =>
    Array.from({ length: values.length / width }, (_, at) => values.slice(at * width, (at + 1) * width).map(cell));

  it.each([
    [1, ",", "\r\n"],
    [3, ";", "\r"],
    [60_000, "  ", "\n"],
    [120_000, ",", "\n"],
    [60_000, ",", "\r\n", (value) => `"${value}"`.replace(".", ",")],
  ])("is read across blocks, in rows of %i", (width, delimiter, lineEnd, cell) => {
    const header = Array.from({ length: width }, (_, at) => `c${at}`);
    const text = [header, ...rowsOf(width, cell)].map((row) => row.join(delimiter) + lineEnd).join("");
    expect(read(text, "csv", "float").values).toEqual(values);
    expect(() => read(`${text}#NV`, "csv", "float")).toThrow(`line ${values.length / width + 2}`);
  });

  it("is never whole in memory, and is parsed once", () => {
    const [whole, lengths] = [fileOfBytes(Buffer.from(values.join("\n"))), []];
    const file = { size: whole.size, read: (offset, length) => lengths.push(length) && whole.read(offset, length) };
    const parse = () => readDataFile(file, { file: "x.csv" }, { layout: builtinLayout("float") });
    expect(parse()).toBe(parse());
    expect(Math.max(...lengths)).toBeLessThan(whole.size / 10);
  });
});
