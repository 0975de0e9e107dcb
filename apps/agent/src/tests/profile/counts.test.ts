import { expect, it } from "vitest";
import { classics, language, markedFigures } from "../../testing/counted-kernels.ts";
import { documentWith, errorsOf, sharedAgent, valuesOf } from "../../testing/running.ts";
import { floatBuffers, launchingAll } from "../../testing/watching.ts";

const agent = sharedAgent();
const profile = (document, params = {}) => agent.call("profile", document, { repeats: 0, ...params });
const count = async (document, params = {}) => (await agent.call("count", document, params)).launches;

async function expectMarkedFigures({ source, setup }) {
  const result = await profile(documentWith(source, setup));
  expect([errorsOf(result), result.launches.map(({ doubt }) => doubt)]).toEqual([
    "",
    setup.launches.map(() => undefined),
  ]);
  const { found, wanted } = markedFigures(source, result);
  expect(found).toEqual(wanted);
  return result;
}

it("counts a copy, a stencil, a reduction and a tiled product as their closed forms do, and leaves no trace", async () => {
  const profiled = await expectMarkedFigures(classics);
  const { launches } = profiled;
  expect(launches.map(({ flops, bytesRead, bytesWritten }) => [flops, bytesRead, bytesWritten])).toEqual(
    classics.totals,
  );
  expect(launches[3].advice).toMatchObject([{ kind: "reuse", line: 31 }]);

  const run = await agent.passing(documentWith(classics.source, classics.setup), { watch: false });
  expect(valuesOf(profiled)).toEqual(valuesOf(run));
  // A later run of the same knows its flops.
  const [copy, , , product] = run.launches;
  expect(copy.gigaflopsPerSecond).toBeUndefined();
  expect(product.gigaflopsPerSecond).toBeCloseTo(launches[3].flops / product.medianMs / 1e6);
});

it("follows jumps, lazy operators, helpers, macros, vectors and built-ins", () => expectMarkedFigures(language));

it("counts past 32 bits in a work-item and in a sum, and over steps that differ", async () => {
  // The compiler removes the copy, and so only the counting takes time.
  const source = `typedef struct { char bytes[16384]; } block;
    kernel void large(global float *a) {
      local block blocks[1];
      for (int at = 0; at < 100000 * (get_global_id(0) % 4); at++) { block copy = blocks[0]; }
    }
    kernel void growing(global float *a, int laps) {
      for (int at = 0; at < laps; at++) a[get_global_id(0)] += 1;
    }`;
  const document = launchingAll(source, { buffers: floatBuffers("a"), steps: 4 });
  document.launches[1].args = [{ name: "laps", expr: "step" }];
  const [large, growing] = await count(document);
  expect(large).toMatchObject({
    bytesBySpace: { local: { read: 4 * 16 * 600_000 * 16_384 } },
    steps: 4,
    isExact: true,
  });
  expect(growing).toMatchObject({
    flops: 64 * (1 + 2 + 3),
    bytesRead: 4 * 64 * (1 + 2 + 3),
    isExact: true,
  });
});

it("calls no count exact after a bad access or where time ran out, and says why there is no profile", async () => {
  const withA = (body, rest = {}) =>
    launchingAll(`kernel void k(global float *a) { int i = get_global_id(0); ${body} }`, {
      buffers: floatBuffers("a"),
      ...rest,
    });
  const near = await profile(withA("a[i + 1] *= 2;"));
  expect([near.ok, errorsOf(near)]).toEqual([false, expect.stringContaining("a[64] updated by work-item 63")]);
  expect(near.launches[0]).toMatchObject({ isExact: false, doubt: expect.stringContaining("Bad accesses") });
  expect(near.launches[0].gigaflopsPerSecond).toBeUndefined();

  const wild = await profile(withA("a[(long)i << 38] = 1;"));
  expect([wild.ok, wild.launches, wild.runId]).toEqual([false, [], undefined]);

  // The first call pays for the build. Half of the second's time-out is for counting.
  expect(await count(withA("a[i] *= 2;"))).toMatchObject([{ flops: 64, isExact: true }]);
  const [endless] = await count(withA("a[i] *= 2;", { steps: 10 ** 9 }), { timeoutSeconds: 5 });
  expect(endless).toMatchObject({ flops: 64e9, isExact: false, doubt: expect.stringContaining("Scaled up from") });

  const unseen = await profile(withA('__asm__("");'));
  expect([unseen.ok, unseen.launches, errorsOf(unseen)]).toEqual([
    false,
    [],
    "The profile could not be made. Not watched: it has inline assembly.",
  ]);
  await expect(profile(withA(""), { device: agent.oclgrind.id })).rejects.toThrow("needs another device");
});
