import { callsOf, stepsOf, viewAt } from "@clplay/experiment/trace";
import { beforeAll, expect, test } from "vitest";
import { documentWith, range, sharedAgent } from "../../testing/running.ts";
import { eventsAt, lineOf, spansOf, stepsAt, variablesIn } from "../../testing/tracing.ts";

const agent = sharedAgent({ CLPLAY_OCLGRIND: "" });

const INTEGERS = { char: 8, uchar: 8, short: 16, ushort: 16, int: 32, uint: 32, long: 64, ulong: 64 };
const WIDTHS = [2, 3, 4, 8, 16];
const HEADER = `#define TWICE(x) ((x) + (x))
int cube(int x) {
  return x * x * x;
}`;

const SOURCE = `#include "cube.h"
typedef struct Node Node;
struct Node { char tag; float3 at; int list[3]; union { int whole; uchar4 bytes; }; bool isOn; };
typedef struct __attribute__((packed)) { char a; int b; } Tight;
typedef struct { global const int *data; int at; } Cursor;
enum Colour { RED, GREEN = 5 };
constant int TABLE[] = {7, 8, 9};

void swap(int *a, int *b) { int t = *a; *a = *b;
  *b = t; // swapped
}
void lift(float3 *p) { p->y += 1; }
global const int *skip(global const int *p, int n) { return p + n; } // skip
int outer(int x) { return cube(x) + 1; }

void types(int i, global const int *in, global Node *nodes, global half *halves) {
  ${Object.keys(INTEGERS)
    .map((type) => `${type} v_${type} = (${type})(i * -0x123456789abcdefL);`)
    .join(" ")} // integers
  float f = i / 3.0f; double d = i / 3.0; bool b = i > 2; enum Colour c = GREEN; // others
  float nothing = sqrt(-f), far = -f * INFINITY; // special
  ${WIDTHS.map((width) => `short${width} s${width} = (short${width})(${range(width, (at) => `i - ${at}`)});`).join(" ")} // vectors
  float4 v = (float4)(i); v.zx = (float2)(1, 2); v.w++; // swizzles
  Node n = {'a', (float3)(i), {1, 2, i}, {0x04030201}, true}; // struct
  n.list[i % 3] = -1; lift(&n.at); // members
  nodes[i] = n; nodes[i].bytes.y = 9; // stored
  Tight t = {1, i}; t.b += 2; // packed
  global const int *p = in + i, *none = 0; p++; p = skip(p, -8); // pointers
  Cursor cursor = {in + 2, 1}; f = cursor.data[cursor.at]; // kept
  int4 four = vload4(1, in); vstore_half(f + 0.001f, i, halves); f = vload_half(i, halves); // built-ins
  float whole, part = fract(2.25f, &whole); // second
  int grid[2][3]; grid[1][i % 3] = TABLE[i % 3]; // arrays
  int x = 1, y = 2; swap(&x, &y); // swap
  int unset, late, pointed; frexp(f, &pointed); late = pointed; late += unset; unset++; late += unset; // unset
  int4 lanes; lanes[i % 4] = 7; late = lanes[i % 4]; // lane
  nodes[i].tag = x; // end of types
}

int flow(int i, global const int *in) {
  int sum = 0;
  for (int a = 0; a < 6; a++) {
    if (a == 1) continue;
    int b = 0;
    while (true) {
      if (++b > a) break;
      if ((a + b + i) % 3 == 0) continue;
      sum += a * b; // nested
    }
    do sum ^= b; while (--b > 3); // do
    if (a == 4) break;
  }
  for (int k = 0; k < 4; k++)
    switch (k + i % 2) { // switch
      case 1: sum += 10; // one
      case 2: sum += 100; break; // two
      case 9:
        sum = 0; // never
      default: sum--; // default
    }
  int t = 0;
  if (i > 100 && in[t++] || i > 1 || in[t++]) sum += i < 0 ? in[0] : in[1]; // lazy
  int u = t++ + 1, w = (t += 5, t--) * (sum = in[++u]); // effects
  { int sum = -1;
    { float sum = 0.5f;
      t += sum * 4; // shadowed
    }
    t += sum; // unshadowed
  }
#define BUMP(x, by) x += by; x *= 2
  BUMP(u, 1); // bumped
#if 0
  u *= 2;
#endif
  BUMP(u, // spread
       2); u *= 2; // after
  u /= i - 5; // divided
  t = TWICE(in[i]); // macro
  again: if (--t > 2 * in[i] - 3) goto again; // goto
  return cube(outer(2)) + w; // calls
}

kernel void k(global const int *in, global Node *nodes, global half *halves, global int *out) {
  int i = get_global_id(0);
  types(i, in, nodes, halves);
  out[i] = flow(i, in); // result
}`;

const I = 5;
const input = (at) => 10 + 3 * at;
const document = documentWith(SOURCE, {
  files: { "k.cl": SOURCE, "cube.h": HEADER },
  buffers: { in: { type: "int", count: 16, init: { kind: "ramp", start: 10, step: 3 } } },
  launches: [{ kernel: "k", global: [16] }],
});

let [spans, trace] = [];
beforeAll(async () => {
  spans = spansOf(await agent.call("record", document, { item: [I], watch: false }));
  trace = { steps: stepsOf(spans) };
});
const at = (name) => eventsAt(trace, lineOf(SOURCE, name));
const lastStepAt = (name) => stepsAt(spans, lineOf(SOURCE, name)).at(-1);

test("every type has the value that TypeScript computes", () => {
  const wrapped = Object.entries(INTEGERS).map(([type, bits]) => {
    const value = BigInt[type.startsWith("u") ? "asUintN" : "asIntN"](bits, BigInt(I) * -0x123456789abcdefn);
    return [`v_${type}`, bits === 64 ? String(value) : Number(value)];
  });
  expect(at("integers")).toEqual(wrapped);
  expect(at("others")).toEqual([
    ["f", Math.fround(I / 3)],
    ["d", I / 3],
    ["b", true],
    ["c", 5],
  ]);
  expect(at("special")).toEqual([
    ["nothing", "nan"],
    ["far", "-inf"],
  ]);
  expect(at("vectors")).toEqual(WIDTHS.map((width) => [`s${width}`, range(width, (lane) => I - lane)]));
  expect(at("swizzles")).toEqual([
    ["v", [I, I, I, I]],
    ["v.zx", [1, 2]],
    ["v.w", I + 1],
  ]);
  const node = { tag: 97, at: [I, I, I], list: [1, 2, I], whole: 0x04030201, bytes: [1, 2, 3, 4], isOn: true };
  expect(at("struct")).toEqual([["n", node]]);
  expect(at("members")).toEqual([[`n.list[${I % 3}]`, -1]]);
  expect(at("stored")).toEqual([
    [`nodes[${I}]`, { ...node, at: [I, I + 1, I], list: [1, 2, -1] }],
    [`nodes[${I}].bytes.y`, 9],
  ]);
  expect(at("packed")).toEqual([
    ["t", { a: 1, b: I }],
    ["t.b", I + 2],
  ]);
  expect(at("arrays")).toEqual([
    [`TABLE[${I % 3}]`, 7 + (I % 3)],
    [`grid[1][${I % 3}]`, 7 + (I % 3)],
  ]);
});

test("a read of an unset scalar is marked, and a vector's index names its component", () => {
  const events = trace.steps.flatMap((step) => step.events);
  expect(events.filter(({ kind }) => kind === "unset")).toEqual(
    range(2, () => ({ kind: "unset", name: "unset", value: null })),
  );
  expect(at("lane")).toEqual([
    ["lanes.y", 7],
    ["lanes.y", 7],
    ["late", 7],
  ]);
});

test("a pointer is named by its object, and so is what it accesses", () => {
  expect(at("pointers")).toEqual([
    ["p", `in + ${I}`],
    ["none", "NULL"],
    ["p", `in + ${I + 1}`],
    ["skip(p, -8)", "in - 2"],
    ["p", "in - 2"],
  ]);
  expect(at("skip")).toEqual([
    ["p", `in + ${I + 1}`],
    ["n", -8],
    ["return", "in - 2"],
  ]);
  expect(at("kept")).toEqual([
    ["cursor", { data: "in + 2", at: 1 }],
    ["in[3]", input(3)],
    ["f", input(3)],
  ]);
  const four = range(4, (lane) => input(4 + lane));
  expect(at("built-ins")).toEqual([
    ["in[4..7]", four],
    ["four", four],
    [`halves[${I}]`, input(3)],
    [`halves[${I}]`, input(3)],
    ["f", input(3)],
  ]);
  expect(at("second")).toEqual([
    ["whole", 2],
    ["part", 0.25],
  ]);
  expect(at("swapped")).toEqual([["y", 1]]);
});

test("the variables in sight follow writes to their parts and through pointers", () => {
  expect(variablesIn(spans, lastStepAt("end of types"))).toMatchObject({
    v: `(2, ${I}, 1, ${I + 1})`,
    n: `{tag: 97, at: (${I}, ${I + 1}, ${I}), list: [1, 2, -1], {whole: 67305985, bytes: (1, 2, 3, 4)}, isOn: true}`,
    t: `{a: 1, b: ${I + 2}}`,
    grid: "[[?, ?, ?], [?, ?, 9]]",
    cursor: "{data: in + 2, at: 1}",
    whole: "2",
    lanes: "(?, 7, ?, ?)",
    x: "2",
    y: "1",
  });
  const inSwap = lastStepAt("swapped");
  expect(variablesIn(spans, inSwap)).toEqual({ a: "&x", b: "&y", t: "1" });
  const callers = callsOf(spans.spanOf[inSwap]).map(({ event }) => spans.record.siteOf(event).name);
  expect(callers).toEqual(["swap(&x, &y)", "types(i, in, nodes, halves)"]);
  expect(variablesIn(spans, lastStepAt("shadowed")).sum).toBe("0.5");
  expect(variablesIn(spans, lastStepAt("unshadowed")).sum).toBe("-1");
  expect(variablesIn(spans, lastStepAt("macro")).sum).toBe(String(input(2)));
});

test("loops, jumps and a switch take the way that TypeScript takes", () => {
  const [nested, xored, switched] = [[], [], { one: [], two: [], default: [] }];
  let sum = 0;
  for (let a = 0; a <= 4; a++) {
    if (a === 1) continue;
    let b = 0;
    while (++b <= a) {
      if ((a + b + I) % 3 === 0) continue;
      sum += a * b;
      nested.push({ iterations: [a + 1, b], values: { sum } });
    }
    do {
      sum ^= b;
      xored.push(["sum", sum], ["b", --b], ["--b > 3", b > 3]);
    } while (b > 3);
  }
  for (const value of range(4, (k) => k + (I % 2)))
    for (const [name, change] of {
      1: [
        ["one", 10],
        ["two", 100],
      ],
      2: [["two", 100]],
    }[value] ?? [["default", -1]]) {
      sum += change;
      switched[name].push(["sum", sum]);
    }
  expect(trace.steps.filter(({ line }) => line === lineOf(SOURCE, "nested"))).toMatchObject(nested);
  expect(at("do")).toEqual(xored);
  expect(at("switch")).toEqual(range(4, (k) => ["k + i % 2", k + (I % 2)]));
  for (const [name, events] of Object.entries(switched)) expect(at(name)).toEqual(events);
  expect(at("goto").filter(([name]) => name === "t")).toEqual(range(3, (lap) => ["t", 2 * input(I) - 1 - lap]));
  const view = viewAt(spans, lastStepAt("nested"));
  expect(view.filter(({ ran }) => ran === "never").map(({ line }) => line)).toEqual([lineOf(SOURCE, "never")]);
  expect(view.flatMap(({ loops }) => loops.map(({ iteration, count }) => [iteration, count]))).toEqual([
    [5, 5],
    [nested.at(-1).iterations[1], 5],
    [1, 2],
    [1, 4],
  ]);
});

test("what is not evaluated is not shown, and side effects come in their order", () => {
  expect(at("lazy").slice(0, -1)).toEqual([
    ["i > 100", false],
    ["i > 1", true],
    ["i > 100 && in[t++] || i > 1 || in[t++]", true],
    ["i < 0", false],
    ["in[1]", input(1)],
  ]);
  expect(at("effects")).toEqual([
    ["t", 1],
    ["u", 1],
    ["t", 6],
    ["t", 5],
    ["u", 2],
    ["in[2]", input(2)],
    ["sum", input(2)],
    ["w", 6 * input(2)],
  ]);
  expect(at("macro")).toEqual([
    [`in[${I}]`, input(I)],
    [`in[${I}]`, input(I)],
    ["t", 2 * input(I)],
  ]);
});

test("what a macro makes stands at its call, and a division by zero is marked", () => {
  expect(["bumped", "spread", "after"].map((name) => at(name).map(([, value]) => value))).toEqual([
    [3, 6],
    [8, 16],
    [32],
  ]);
  expect(trace.steps.find(({ line }) => line === lineOf(SOURCE, "divided")).events[0]).toMatchObject({
    kind: "fault",
    name: "u /= i - 5",
  });
});

test("a helper in a header shows each of its calls, with its callers", () => {
  expect(eventsAt(trace, 3, "cube.h")).toEqual([
    ["return", 8],
    ["return", 9 ** 3],
  ]);
  const depths = spans.spanOf.filter((_, step) => spans.statementOf(step).file === "cube.h").map(({ depth }) => depth);
  expect(depths).toEqual([3, 3, 2, 2]);
  expect(at("result").at(-1)).toEqual([`out[${I}]`, 9 ** 3 + 6 * input(2)]);
});

test("tracing changes no output", async () => {
  const { runId, buffers } = await agent.passing(document, { watch: false });
  for (const buffer of ["nodes", "halves", "out"])
    for (const index of [0, 7, 15]) {
      const { element, item, diagnostics } = await agent.call("trace", document, {
        element: { buffer, index: [index] },
        runId,
        watch: false,
      });
      const width = buffers[buffer].layout.slots.length;
      expect([item, diagnostics, element.values]).toEqual([
        [index],
        [],
        buffers[buffer].values.slice(index * width, (index + 1) * width),
      ]);
    }
});
