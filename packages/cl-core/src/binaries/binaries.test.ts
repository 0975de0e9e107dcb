import { expect, test } from "vitest";
import { bestBinaries, formatOf, isCutOff } from "./index.ts";

const board = { name: "de10 : FPGA board", platform: "FPGA SDK" };
const best = (candidates, prefix?) => bestBinaries(candidates, board, prefix).map(({ name }) => name);

test("the recorded binary wins, then PREFIX_DEVICE, then PREFIX", () => {
  const all = [
    { name: "fft_x.aocx", record: { device: board.name, platform: board.platform } },
    { name: "fft_de10.aocx" },
    { name: "fft.aocx" },
    { name: "fft_de5.aocx" },
    { name: "fft_de10.bin", record: { device: "other", platform: board.platform } },
  ];
  const expected = [["fft_x.aocx"], ["fft_de10.aocx"], ["fft.aocx"], []];
  expect(expected.map((_, from) => best(all.slice(from), "fft"))).toEqual(expected);
  expect(expected.map((_, from) => best(all.slice(from)))).toEqual(expected);
});

test("PTX is text, and is cut off where a brace stays open", () => {
  const ptx = Buffer.from("// {\n.version 8.0\n.target sm_90\n.entry k()\n{\n ret;\n}\n");
  expect(formatOf(ptx)).toMatchObject({ name: "NVIDIA PTX", isText: true });
  expect([isCutOff(ptx), isCutOff(ptx.subarray(0, -3))]).toEqual([false, true]);
});

test("SPIR-V is cut off at every length but its own", () => {
  const op = (code, ...operands) => [((operands.length + 1) << 16) | code, ...operands];
  const kernel = (id) => [op(54, 1, id, 0, 2), op(248, id + 10), op(253), op(56)].flat();
  const head = [0x07230203, 0x10000, 0, 20, 0, op(17, 6), op(14, 2, 2), op(15, 6, 3, 0x61), op(15, 6, 4, 0x62)];
  const bytes = new Uint8Array(
    Uint32Array.from([head.flat(), op(19, 1), op(33, 2, 1), kernel(3), kernel(4)].flat()).buffer,
  );
  const lengths = Array.from({ length: bytes.length - 3 }, (_, at) => at + 4);
  expect(lengths.filter((length) => !isCutOff(bytes.slice(0, length)))).toEqual([bytes.length]);
});
