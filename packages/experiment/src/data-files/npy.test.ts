import { zipSync } from "fflate";
import { describe, expect, it } from "vitest";
import { builtinLayout, Elements } from "../data/index.ts";
import { fileOfBytes, layoutOfDataFile } from "./index.ts";
import { fixture, npy, read, structOf, write } from "./testing/files.ts";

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
    [npy("'<U2'", "(1,)", new Float32Array(2)), "float", "it has the type <U2"],
    [npy("[('a', '|O')]", "(1,)", new Float32Array(2)), "float", "its field a has the type |O"],
    [npy("[('a', '<f4', (99999999999,))]", "(1,)", new Float32Array(2)), "float", "too many fields"],
    [npy("[('y', '<f4'), ('z', '<f4')]", "(1,)", new Float32Array(2)), "float2", "fields y, z, and float2 has x, y"],
    [npy("'<f4'", "(1,)", Float32Array.of(0.5)), "int", "0.5 is not a whole number"],
  ])("refuses case %#", (file, type, message) => expect(() => read(file, "npy", type)).toThrow(message));
});

// NumPy wrote these, with savez_compressed.
describe("an .npz of records", () => {
  const archive = fixture("records.npz");
  const valuesOf = (name, type) => read(archive, { file: `a.npz:${name}` }, type).values;

  it.each([
    ["swapped", "float2", [1, 2, 3, 4]],
    ["swapped", structOf({ X: "int", Y: "double" }), [1, 2, 3, 4]],
    ["swapped", structOf({ a: "float", b: "float" }), [2, 1, 4, 3]],
    ["titled", "float2", [1, 2]],
    ["aligned", structOf({ mass: "double", id: "int" }), [2.5, 7, 3.5, 8]],
    ["subarray", structOf({ m: "float", "pos.x": "float", "pos.y": "float", "pos.z": "float" }), [9, 1, 2, 3]],
    [
      "nested",
      structOf({ id: "int", "p[0].x": "int", "p[0].y": "int", "p[1].x": "int", "p[1].y": "int" }),
      [5, 1, 2, 3, 4],
    ],
    ["complex", "float2", [1, 2, 3, -4]],
    ["complex", "double", [1, 2, 3, -4]],
  ])("reads %s by name (case %#)", (name, type, values) => expect(valuesOf(name, type)).toEqual(values));

  it("refuses a field that has another length", () => {
    const type = structOf({ "pos.x": "float", "pos.y": "float", "m[0]": "float", "m[1]": "float" });
    expect(() => valuesOf("subarray", type)).toThrow("it has the fields pos (3 values), m");
  });

  it("needs a name only where it has several arrays", () => {
    expect(read(fixture("one-array.npz"), { file: "A.NPZ" }, "float").values).toHaveLength(4);
    expect(() => read(archive, { file: "a.npz" }, "float")).toThrow("several arrays: swapped, titled");
    expect(() => valuesOf("other", "float")).toThrow('no array "other". It has: swapped');
    expect(() => read(zipSync({ a: new Uint8Array(4) }), "npy", "float")).toThrow("no NumPy array");
    expect(() => read(archive.subarray(0, 500), "npy", "float")).toThrow("not an .npz that can be read");
  });

  it("tells its own types, with a record's padding", () => {
    const layoutOf = (name) => layoutOfDataFile(fileOfBytes(archive), { file: `a.npz:${name}` });
    expect(layoutOf("complex").type).toBe("double2");
    expect(layoutOf("aligned")).toMatchObject({ size: 16, slots: [{ offset: 0 }, { scalar: "double", offset: 8 }] });
  });
});
