import { crc32, deflateSync } from "node:zlib";
import fc from "fast-check";
import { decode, encode } from "fast-png";
import { describe, expect, it } from "vitest";
import { builtinLayout, Elements, StatsCollector } from "../data/index.ts";
import { read, write } from "./testing/files.ts";

function pngOf({ width, height, depth = 8, colour = 0, interlace = 0 }, rows, more = {}) {
  const word = (value) => Buffer.from(Uint32Array.of(value).buffer).reverse();
  const header = Buffer.concat([word(width), word(height), Buffer.of(depth, colour, 0, 0, interlace)]);
  const chunks = Object.entries({ IHDR: header, ...more, IDAT: deflateSync(Buffer.from(rows)), IEND: [] });
  return Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    ...chunks.flatMap(([type, content]) => {
      const body = Buffer.concat([Buffer.from(type), Buffer.from(content)]);
      return [word(content.length), body, word(crc32(body))];
    }),
  ]);
}

describe("PNG", () => {
  const png = encode({ width: 2, height: 1, channels: 3, data: Uint8Array.of(255, 0, 51, 0, 255, 0) });

  it("fits the samples to the type", () => {
    expect(read(png, "png", "uchar4")).toEqual({ values: [255, 0, 51, 255, 0, 255, 0, 255], shape: [2, 1] });
    expect(read(png, "png", "double3").values).toEqual([1, 0, 0.2, 0, 1, 0]);
    expect(read(png, "png", "uchar").values).toEqual([82, 150]);
    expect(read(png, "png", "uchar4", { order: "BGRA" }).values.slice(0, 4)).toEqual([51, 0, 255, 255]);
    expect(read(png, "png", "ushort2", { order: "RG", normalized: true }).values).toEqual([65_535, 0, 0, 65_535]);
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

describe("reading a PNG", () => {
  it.each([
    ["grey", { depth: 4 }, [0, 0x3f], { tRNS: [0, 3] }, [51, 51, 51, 0, 255, 255, 255, 255]],
    ["colour", { colour: 2 }, [0, 1, 2, 3, 1, 2, 4], { tRNS: [0, 1, 0, 2, 0, 3] }, [1, 2, 3, 0, 1, 2, 4, 255]],
    [
      "a palette",
      { colour: 3, depth: 1 },
      [0, 0x40],
      { PLTE: [1, 2, 3, 4, 5, 6], tRNS: [9] },
      [1, 2, 3, 9, 4, 5, 6, 255],
    ],
  ])("honours tRNS for %s", (_, header, rows, chunks, values) => {
    expect(read(pngOf({ width: 2, height: 1, ...header }, rows, chunks), "png", "uchar4").values).toEqual(values);
  });

  it("takes interlaced samples of two bits", () => {
    // Three by three pixels lie in passes 1, 4, 5, 6 and 7.
    const passes = [
      [0, 0x00],
      [0, 0x80],
      [0, 0x80],
      [0, 0x40, 0, 0xc0],
      [0, 0xc4],
    ];
    const file = pngOf({ width: 3, height: 3, depth: 2, interlace: 1 }, passes.flat());
    expect(read(file, "png", "uchar").values).toEqual([0, 1, 2, 3, 0, 1, 2, 3, 0].map((level) => level * 85));
  });

  it("undoes each filter", () => {
    const rows = [
      [1, 10, 5],
      [2, 1, 1],
      [3, 1, 1],
      [4, 1, 250],
    ];
    expect(read(pngOf({ width: 2, height: 4 }, rows.flat()), "png", "uchar").values).toEqual([
      10, 15, 11, 16, 6, 12, 7, 6,
    ]);
  });

  it("unpacks no more than the pixels need, and no profile", () => {
    const excess = Buffer.alloc(2 ** 26).fill(7, 1, 2);
    const file = pngOf({ width: 1, height: 1 }, excess, { iCCP: [97, 0, 0, ...deflateSync(excess)] });
    const before = process.memoryUsage().arrayBuffers;
    expect(read(file, "png", "uchar").values).toEqual([7]);
    expect(process.memoryUsage().arrayBuffers - before).toBeLessThan(excess.length);
  });

  it("refuses missing pixels", () => {
    expect(() => read(pngOf({ width: 2, height: 2 }, [0, 1, 2]), "png", "uchar")).toThrow("fewer pixels");
  });
});

describe("a saved PNG", () => {
  async function saved(type, values, info = {}) {
    const layout = builtinLayout(type);
    const elements = new Elements(layout, new Uint8Array((values.length / layout.slots.length) * layout.size));
    for (const [at, value] of values.entries()) elements.set(at, value);
    const collector = new StatsCollector();
    collector.add(elements);
    const { stats } = collector;
    return write("png", elements, { stats, shape: [values.length / layout.slots.length, 1], ...info });
  }

  it.each([
    ["int", [50, 200]],
    ["ushort", [50, 200]],
    ["ushort", [50, 40_000]],
    ["uint", [50, 1000]],
    ["uint4", [0, 0, 300, 65_535]],
    ["ushort", [1, 2], { normalized: true }],
    ["double", [0.2, 0.4]],
  ])("holds the %s values %j", async (type, values, info) => {
    expect(read(await saved(type, values, info), "png", type, info).values).toEqual(values);
  });

  it.each([
    ["float4", [0, 0, 30 / 255, 1, -1.3, 2.4, 0.2, 1]],
    ["int4", [0, 0, 30, 255, -340, 600, 51, 255]],
  ])("clamps the %s values that are out of range, and leaves the others", async (type, values) => {
    expect([...decode(await saved(type, values)).data]).toEqual([0, 0, 30, 255, 0, 255, 51, 255]);
  });

  it.each(["heatmap", "image"])("as a %s draws the other values as it would without the infinities", async (view) => {
    const pixelsOf = async (values) => [...decode(await saved("float", values, { view })).data];
    const mixed = await pixelsOf([0.25, 0.5, 0.75, Infinity, -Infinity]);
    expect(mixed.slice(0, 12)).toEqual(await pixelsOf([0.25, 0.5, 0.75]));
    expect(new Set([0, 4, 8, 12, 16].map((at) => String(mixed.slice(at, at + 3)))).size).toBe(5);
  });

  it("has a heat map's colours where that is the buffer's view", async () => {
    expect([...decode(await saved("float", [-5, 900], { view: "heatmap" })).data.subarray(0, 4)]).toEqual([
      45, 20, 90, 255,
    ]);
  });
});
