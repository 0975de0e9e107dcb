import { readdirSync, readFileSync } from "node:fs";
import { useDriver } from "@clplay/cl-core/testing/drivers";
import { expect, test } from "vitest";
import { resultsOf } from "./testing/kernels.ts";
import { int, runKernel } from "./testing/run.ts";
import { translator } from "./testing/translator.ts";

const { device } = useDriver("pocl");
const folder = new URL("../../../examples/csharp/", import.meta.url);
const names = readdirSync(folder).filter((name) => name.endsWith(".cs"));
const files = Object.fromEntries(names.map((name) => [name, readFileSync(new URL(name, folder), "utf8")]));
const { kernels, diagnostics } = translator.translate(files);
const code = Object.fromEntries(kernels.map(({ name, code }) => [name, code]));

test("the folder holds three kernels", () => {
  expect([Object.keys(code), diagnostics]).toEqual([["Blur", "Darts", "Mandelbrot"], []]);
});

test("Mandelbrot", () => {
  const steps = new Int32Array(32 * 16);
  runKernel(device, code.Mandelbrot, [steps], steps.length + 8);
  const expected = steps.map((_, index) => {
    const [real, imaginary] = [(3 * (index % 32)) / 32 - 2, (index >> 5) / 8 - 1];
    let [x, y, step] = [0, 0, 0];
    for (; step < 200 && x * x + y * y <= 4; step++) [x, y] = [x * x - y * y + real, 2 * x * y + imaginary];
    return step;
  });
  expect(steps).toEqual(expected);
});

test("Blur", () => {
  const signal = Uint8Array.from({ length: 250 }, (_, index) => index * index * 7);
  const smooth = new Uint8Array(signal.length);
  runKernel(device, code.Blur, [smooth, signal, int(signal.length)], 256);
  const at = (index: number) => signal[Math.min(Math.max(index, 0), signal.length - 1)];
  const expected = signal.map((_, i) => {
    const sum = at(i - 2) + 4 * at(i - 1) + 6 * at(i) + 4 * at(i + 1) + at(i + 2);
    return (sum + 7 + ((sum >> 4) & 1)) >> 4;
  });
  expect(smooth).toEqual(expected);
});

test("Darts", () => {
  const [hits, expected] = [new Int32Array(8), new Int32Array(8)];
  runKernel(device, code.Darts, [hits], 64);
  for (let item = 0; item < 64; item++) {
    let state = Math.imul(item, 2_654_435_761) + 1;
    const coordinate = () => {
      state ^= state << 13;
      state ^= state >>> 17;
      state ^= state << 5;
      return ((state >>> 24) + 0.5) / 256;
    };
    for (let dart = 0; dart < 1000; dart++) {
      const ring = Math.floor(Math.hypot(coordinate(), coordinate()) * 8);
      if (ring < 8) expected[ring]++;
    }
  }
  expect(hits).toEqual(expected);
});

test("an optimising compiler neither assumes away overflow nor fuses a multiplication", () => {
  const body = `int max = n[5], min = n[6], after = max; after++;
    o[0] = max + 1 > max ? 1 : 0; o[1] = max * 2 / 2; o[2] = after > max ? 1 : 0; o[3] = -min > 0 ? 1 : 0;
    o[4] = (long)(max + n[1]); o[5] = r[2] * 10 - 1;`;
  expect(resultsOf(device, 6, body)).toEqual([0, -1, 0, 0, -(2 ** 31), 0.1 * 10 - 1]);
});

test("NaN becomes the integer 0", () => expect(resultsOf(device, 1, "o[0] = (int)r[6];")).toEqual([0]));
