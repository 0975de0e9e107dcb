import { join } from "node:path";
import { randomWord } from "@clplay/experiment/data";
import { afterAll, expect, it } from "vitest";
import { example, exampleNames, examplesFolder as folder } from "../../testing/examples.ts";
import { Sandbox } from "../../testing/harness.ts";
import { errorsOf, range, valuesOf } from "../../testing/running.ts";

const sandbox = new Sandbox();
afterAll(() => sandbox.dispose());

const uniform = (seed, index) => (randomWord(seed, index) >>> 8) / 2 ** 24;
const near = (values, digits) => values.map((value) => expect.closeTo(value, digits));

function blurredGreen(x) {
  const tent = range(9, (at) => (5 - Math.abs(at - 4)) / 25);
  const green = (column) => ((Math.min(191, Math.max(0, column)) >> 4) % 2) * 0.6;
  return tent.reduce((sum, weight, at) => sum + weight * green(x + at - 4), 0);
}

/** For each example: a fault to put into its kernel, and a look at its result that owes nothing to its own check. */
const examples = {
  square: {
    fault: ["in[i] * in[i]", "in[i] + in[i]"],
    verify: ({ out }) => expect(out).toEqual(range(16, (i) => i * i)),
  },
  saxpy: {
    fault: ["a * x[i] + y[i]", "a * x[i] - y[i]"],
    verify: ({ y }) =>
      expect(y).toEqual(
        near(
          range(4096, (i) => 2.5 * uniform(2, i) + uniform(1, i)),
          5,
        ),
      ),
  },
  reduction: {
    fault: ["active > 0", "active > 1"],
    verify: ({ total }) => expect(total).toEqual([String((262_144n * 262_145n) / 2n)]),
  },
  matmul: {
    fault: ["k < TILE; k++", "k < TILE - 1; k++"],
    verify({ c }) {
      const dot = (column) => range(256, (k) => uniform(1, k) * uniform(2, k * 256 + column)).reduce((a, b) => a + b);
      expect(c.slice(0, 256)).toEqual(near(range(256, dot), 3));
    },
  },
  transpose: {
    fault: ["= tile[x][y + row]", "= tile[y + row][x]"],
    verify({ by_direct, by_tiled, by_padded }) {
      const transposed = range(4096, (at) => (at % 1024) * 1024 + (at >> 10) + 1);
      expect([by_direct, by_tiled, by_padded]).toEqual([transposed, transposed, transposed]);
    },
  },
  histogram: {
    fault: ["atomic_add(&bins[bin], counts[bin])", "atomic_max(&bins[bin], counts[bin])"],
    verify({ bins }) {
      const counts = range(64, () => 0);
      for (let i = 0; i < 262_144; i++) counts[(randomWord(0, 2 * i) >>> 27) + (randomWord(0, 2 * i + 1) >>> 27)]++;
      expect(bins).toEqual(counts);
    },
  },
  blur: {
    fault: ["at + tap * direction", "at + tap"],
    verify: ({ blurred }) => expect(range(192, (x) => blurred[4 * x + 1])).toEqual(near(range(192, blurredGreen), 5)),
  },
  mandelbrot: {
    fault: ["2 * z.x * z.y", "z.x * z.y"],
    // The top left corner is more than 2 from the origin, so it escapes in one step: its glow is 1/8.
    verify: ({ picture }) =>
      expect(picture.slice(0, 4)).toEqual([1.6 / 64, 1 / 8, (2.2 * 7) / 64, 1].map((level) => Math.floor(255 * level))),
  },
  nbody: {
    fault: ["other < n;", "other < n / 2;"],
    // Each star's spin about its disc's centre, and its disc's about the origin.
    verify: ({ total }) => expect(total).toEqual(near([0, 0, 1.7 * 0.125 + 0.9 * 0.22], 2)),
  },
};

it("covers every example", () => {
  expect(exampleNames.toSorted()).toEqual([...Object.keys(examples), "race", "border"].sort());
});

it("all pass as a suite, and each fails once its kernel is broken", async () => {
  const broken = Object.entries(examples).map(([name, { fault }]) => [
    `broken/${name}.clplay.json`,
    { ...example(name, (source) => source.replace(...fault)), cases: [{ name: "broken", fails: "expect" }] },
  ]);
  const mended = example("race", (source) => source.replace("*count += 1", "atomic_inc(count)"));
  sandbox.write({ ...Object.fromEntries(broken), "mended.clplay.json": mended });
  const { status, json } = await sandbox.clplay(["test", folder, "broken", "mended.clplay.json", "--json"]);
  const resultOf = (file) => json.results.find((result) => result.file === file);

  expect(json.results.filter(({ ok }) => !ok)).toEqual([
    expect.objectContaining({ file: "mended.clplay.json", reason: 'It should fail the check "races", and does not.' }),
  ]);
  expect(status).toBe(1);
  for (const [name, { verify }] of Object.entries(examples)) {
    verify(valuesOf(resultOf(join(folder, `${name}.clplay.json`))));
    expect(errorsOf(resultOf(`broken/${name}.clplay.json`))).toContain("differs from");
  }
  expect(resultOf(join(folder, "race.clplay.json")).diagnostics[0]).toMatchObject({
    file: join(folder, "race.cl"),
    line: 7,
    message: expect.stringContaining("data race"),
  });
  expect(resultOf("mended.clplay.json").checks.filter(({ outcome }) => outcome !== "passed")).toEqual([]);
}, 300_000);

it("runs the C# examples from the command line", async () => {
  const run = async (name, ...flags) => {
    const { json, status } = await sandbox.clplay(["run", join(folder, "csharp", name), "--json", ...flags]);
    expect(status).toBe(0);
    return valuesOf(json.results[0]);
  };
  const [blur, darts, mandelbrot] = await Promise.all([
    run("Blur.cs", "--arg", "signal=0,0,160,0,0,0"),
    run("Darts.cs", "--global", "4"),
    run("Mandelbrot.cs", "--global", "512"),
  ]);
  expect(blur.smooth).toEqual([10, 40, 60, 40, 10, 0]);

  const hits = range(8, () => 0);
  for (let item = 0; item < 4; item++) {
    let state = Math.imul(item, 2_654_435_761) + 1;
    const next = () => {
      state ^= state << 13;
      state ^= state >>> 17;
      state ^= state << 5;
      return ((state >>> 24) + 0.5) / 256;
    };
    for (let dart = 0; dart < 1000; dart++) hits[Math.floor(Math.hypot(next(), next()) * 8)]++;
  }
  expect(darts.hits.slice(0, 8)).toEqual(hits.slice(0, 8));

  const stepsAt = (index) => {
    let [x, y, step] = [0, 0, 0];
    for (; step < 200 && x * x + y * y <= 4; step++)
      [x, y] = [x * x - y * y + ((3 * (index % 32)) / 32 - 2), 2 * x * y + ((index >> 5) / 8 - 1)];
    return step;
  };
  expect(mandelbrot.steps).toEqual(range(512, stepsAt));
});
