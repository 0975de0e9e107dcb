import { Pairing, stepsOf } from "@clplay/experiment/trace";
import { limits } from "@clplay/protocol";
import { describe, expect, test } from "vitest";
import { documentWith, range, sharedAgent } from "../../testing/running.ts";
import { eventsAt, lineOf, spansOf, variablesIn } from "../../testing/tracing.ts";

const agent = sharedAgent();
const trace = (document, params) => agent.call("trace", document, { watch: false, ...params });

describe("several launches and steps", () => {
  const SOURCE = `
int neighbour(local int *shared, int value) {
  shared[get_local_id(0)] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  return shared[(get_local_id(0) + 1) % 4]; // neighbour
}
kernel void turn(global const int *a, global int *b) {
  local int shared[4];
  int i = get_global_id(0), value = a[i];
  for (int lap = 0; lap < 2; lap++) {
    value = neighbour(shared, value); // turned
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  b[i] = value;
}
kernel void add(global const int *b, global int *a, global int *count, int step) {
  int i = get_global_id(0) - 2 + 4 * get_global_id(1);
  if (i != 7 && (i != 6 || step == 0)) a[15 - i] = b[i] + 100; // added
  atomic_inc(count); // counted
  atomic_max(count + 1, i == 9 ? 50 : 0); atomic_cmpxchg(count + 2, i == 3 ? 0 : -1, 7);
}`;
  const document = documentWith(SOURCE, {
    steps: 3,
    buffers: {
      a: { type: "int", count: 16, init: { kind: "ramp" } },
      b: { type: "int", count: 16 },
      count: { type: "int", count: 3 },
    },
    launches: [
      { kernel: "turn", global: [16], local: [4] },
      { kernel: "add", global: [4, 4], local: [2, 2], offset: [2, 0], args: [{ name: "step", expr: "step" }] },
    ].map((launch) => ({
      ...launch,
      args: [
        ...["a", "b", ...(launch.args ? ["count"] : [])].map((name) => ({ name, buffer: name })),
        ...(launch.args ?? []),
      ],
    })),
  });
  const beside = (i, by) => i - (i % 4) + ((i + by) % 4);
  const states = [range(16)];
  for (const step of range(3)) {
    const a = states[step];
    states.push(a.map((old, at) => (at === 8 || (at === 9 && step > 0) ? old : a[beside(15 - at, 2)] + 100)));
  }

  test("a work-item sees what its group and the earlier launches have written", async () => {
    const traced = await trace(document, { item: [9], step: 2 });
    expect(eventsAt(traced, lineOf(SOURCE, "neighbour")).filter(([name]) => name !== "return")).toEqual(
      [1, 2].map((by) => ["shared[2]", states[2][beside(9, by)]]),
    );
    expect(
      traced.steps
        .filter(({ values, line }) => line === lineOf(SOURCE, "turned") && "value" in values)
        .map(({ iterations }) => iterations),
    ).toEqual([[1], [2]]);
  });

  test("an element leads to its last writer, in the right launch and step", async () => {
    const writerOf = (buffer, index) => trace(document, { element: { buffer, index: [index] } });
    const late = await writerOf("a", 1);
    expect(late).toMatchObject({ kernel: "add", item: [4, 3], launch: 1, step: 2, diagnostics: [] });
    expect(eventsAt(late, lineOf(SOURCE, "added")).at(-1)).toEqual(["a[1]", states[3][1]]);
    expect(await writerOf("a", 9)).toMatchObject({
      item: [4, 1],
      launch: 1,
      step: 0,
      element: { values: [states[3][9]] },
    });
    expect(await writerOf("b", 9)).toMatchObject({ item: [9], launch: 0, step: 2 });
    await expect(writerOf("a", 8)).rejects.toThrow("No work-item writes a[8], so it still holds its input.");
    // An atomic that changes nothing writes nothing.
    expect(await writerOf("count", 1)).toMatchObject({ item: [3, 2], step: 0, diagnostics: [] });
    expect(await writerOf("count", 2)).toMatchObject({ item: [5, 0], step: 0, diagnostics: [] });
    const shared = await writerOf("count", 0);
    expect([shared.element.values, shared.diagnostics[0].message]).toEqual([
      [48],
      expect.stringContaining("Other work-items write count[0] too"),
    ]);
  });

  test("a choice outside the plan is refused with its range", async () => {
    await expect(trace(document, { item: [1, 0], launch: 1 })).rejects.toThrow(
      "Work-item (1, 0) is outside the launch of add, whose ids go from (2, 0) to (5, 3).",
    );
    await expect(trace(document, { launch: 2 })).rejects.toThrow("There is no such launch, of 2 in all.");
    await expect(trace(document, { step: 3 })).rejects.toThrow("There is no step 3");
    await expect(trace(document, { element: { buffer: "a", index: [16] } })).rejects.toThrow("a has 16 elements");
    await expect(trace(document, { aim: { line: 1 } })).rejects.toThrow("k.cl:1 has no statement");
  });

  test("another device has the same trace", async () => {
    const recordOn = async ({ id }) =>
      spansOf(await agent.call("record", document, { device: id, item: [9], step: 1, watch: false })).record;
    const pairing = new Pairing(await recordOn(agent.pocl), await recordOn(agent.oclgrind));
    expect(pairing.describe("there")).toMatch(/^All \d\d values that both traces have are the same\.$/);
  });
});

describe("a long record", () => {
  const SOURCE = `
uint next(uint x) { return x * 1664525u + 1013904223u; } // next
kernel void k(global uint *out, uint laps) {
  uint x = 1, seen[2] = {0, 0};
  for (int outer = 0; outer < 3; outer++)
    for (uint i = 0; laps == 0 || i < laps; i++) { // inner
      x = next(x); // each
      seen[i % 2] = x;
      if (i == 50000) out[1] = x; // rare
    }
  out[0] = x; // last
}`;
  const LAPS = 60_000;
  const documentOf = (laps, source = SOURCE) =>
    documentWith(source, {
      buffers: { out: { type: "uint", count: 2 } },
      launches: [{ kernel: "k", global: [1], args: [{ name: "laps", value: laps }] }],
    });
  const xs = [1];
  for (const at of range(3 * LAPS)) xs.push((Math.imul(xs[at], 1664525) + 1013904223) >>> 0);
  const xAt = ([outer, inner]) => xs[(outer - 1) * LAPS + inner];
  const record = (laps, params, source) => agent.call("record", documentOf(laps, source), { watch: false, ...params });

  test("keeps its start and its end, and knows where it goes on", async () => {
    const recorded = await record(LAPS);
    expect([recorded.truncated, recorded.diagnostics[0].message]).toEqual([
      true,
      expect.stringContaining(`holds ${limits.traceValues.toLocaleString("en")} values`),
    ]);
    const spans = spansOf(recorded);
    const steps = stepsOf(spans);
    const each = steps.filter(({ line, values }) => line === lineOf(SOURCE, "each") && "x" in values);
    expect(each.filter(({ iterations, values }) => values.x !== xAt(iterations))).toEqual([]);
    expect([each[0].iterations, each.at(-1).iterations, steps.at(-1).values]).toEqual([
      [1, 1],
      [3, LAPS],
      { "out[0]": xs.at(-1) },
    ]);
    expect([spans.gaps.size, steps.length > 100_000]).toEqual([1, true]);
    const resumed = steps.findIndex(({ line }, at) => at >= [...spans.gaps][0] && line === lineOf(SOURCE, "rare"));
    const { iterations } = steps[resumed];
    expect(variablesIn(spans, resumed)).toMatchObject({
      laps: String(LAPS),
      outer: String(iterations[0] - 1),
      x: String(xAt(iterations)),
    });
  });

  test("can be aimed at some iterations, or at one line", async () => {
    const some = await trace(documentOf(LAPS), {
      aim: { line: lineOf(SOURCE, "inner"), iterations: [40_000, 40_001] },
    });
    const wanted = [1, 2, 3].flatMap((outer) => [40_000, 40_001].map((inner) => [outer, inner]));
    const returns = some.steps.filter(({ values }) => "return" in values);
    expect(returns.map(({ iterations, values }) => [iterations, values.return])).toEqual(
      wanted.map((at) => [at, xAt(at)]),
    );
    expect([some.truncated, new Set(some.steps.map(({ iterations }) => String(iterations))).size]).toEqual([
      undefined,
      6,
    ]);

    const spans = spansOf(await record(LAPS, { aim: { line: lineOf(SOURCE, "last") } }));
    // What the skipped iterations have left in an array is not known, and must not be guessed.
    expect([spans.count, variablesIn(spans, 0)]).toEqual([
      1,
      { out: "out", laps: String(LAPS), x: String(xs.at(-1)), seen: `[?, ${xs.at(-1)}]` },
    ]);
  });

  test("an endless loop is stopped, and nothing after it is made up", async () => {
    const recorded = await record(0);
    expect(recorded.diagnostics.at(-1).message).toContain("The work-item was stopped after");
    const spans = spansOf(recorded);
    expect(stepsOf(spans).at(-1).iterations[0]).toBe(1);
  });

  test("held against an edited kernel, it shows the first value that differs", async () => {
    const edited = `\n\n${SOURCE.replace("x = next(x);", "x = next(x) + (i == 2);")}`;
    const pairing = new Pairing(spansOf(await record(4, {}, edited)).record, spansOf(await record(4)).record);
    expect(pairing.describe("there")).toBe(
      `The first difference is at k.cl:${lineOf(edited, "each")}: x = ${xs[3] + 1} here, and x = ${xs[3]} there.`,
    );
  });

  test("a store that goes elsewhere, or that one side lacks, is a difference", async () => {
    const recordOf = async (source) => spansOf(await record(4, {}, source)).record;
    const [plain, moved] = [await recordOf(SOURCE), await recordOf(SOURCE.replace("out[0] = x;", "*(out + 1) = x;"))];
    const without = await recordOf(SOURCE.replace("out[0] = x;", ""));
    const described = [
      [moved, plain],
      [plain, without],
      [without, plain],
    ].map(([own, other]) => new Pairing(own, other).describe("there"));
    const place = `at k.cl:${lineOf(SOURCE, "last")}:`;
    expect(described).toEqual([
      `The first difference is ${place} out[1] = ${xs[12]} here, and out[0] = ${xs[12]} there.`,
      `The first difference is ${place} out[0] = ${xs[12]} here, and no such store there.`,
      `The first difference is out[0] = ${xs[12]} there, and no such store here.`,
    ]);
  });
});

test("a finding leads to its work-item, whose bad access has no value", async () => {
  const source = `kernel void k(global const int *a, global int *b, write_only image2d_t picture) {
    int i = get_global_id(0), few[2] = {1, 2};
    b[i] = a[i == 5 ? 1 << 28 : i] + few[i / 3]; // reads
    write_imagei(picture, (int2)(i, 0), i); // paints
    if (i != 6) barrier(CLK_LOCAL_MEM_FENCE); // waits
  }`;
  const buffers = {
    a: { type: "int", count: 8, init: { kind: "ramp" } },
    b: { type: "int", count: 8 },
    picture: { image: { order: "RGBA", channelType: "SIGNED_INT32" }, shape: [7, 1] },
  };
  const document = documentWith(source, { buffers, launches: [{ kernel: "k", global: [8], local: [8] }] });
  const { diagnostics } = await agent.run(document);
  const [wild, , painted] = diagnostics.flatMap(({ workItem }) => workItem ?? []);
  expect(eventsAt(await trace(document, wild), lineOf(source, "reads"))[1]).toEqual([`a[${2 ** 28}]`, null, "outside"]);
  const last = await trace(document, painted);
  expect(eventsAt(last, lineOf(source, "reads"))[2]).toEqual(["few[2]", null, "outside"]);
  expect(eventsAt(last, lineOf(source, "paints"))).toEqual([["picture[7, 0]", [7, 7, 7, 7], "outside"]]);
  const apart = await trace(document, { element: { buffer: "picture", index: [6, 0] } });
  expect([apart.item, apart.steps.at(-1).values]).toEqual([[6], { "i != 6": false }]);
});

test("a kernel that cannot be rewritten gets the reason", async () => {
  const document = documentWith('kernel void k(global int *a) { __asm__(""); a[0] = 1; }');
  await expect(trace(document, {})).rejects.toThrow("k.cl cannot be traced: it has inline assembly.");
});
