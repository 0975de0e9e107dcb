import { readFileSync } from "node:fs";
import { join } from "node:path";
import { decode, encode } from "fast-png";
import { expect, it } from "vitest";
import { expectPass, useExporter } from "../../testing/exporter.ts";
import { repository } from "../../testing/harness.ts";
import { documentWith, errorsOf, valuesOf } from "../../testing/running.ts";

const { sandbox, call, compile } = useExporter();
const fixture = (name) => readFileSync(join(repository, "packages/experiment/src/data-files/testing/fixtures", name));
const copyOf = (from, to = from) =>
  `kernel void k(global const ${from} *x, global ${to} *y) { y[get_global_id(0)] = ((global const ${to} *)x)[get_global_id(0)]; }`;

sandbox.write({
  "float.cl": copyOf("float"),
  "int.cl": copyOf("int"),
  "void.cl": copyOf("void", "float"),
  "records.cl": `typedef struct { uchar id; double mass; } Body;
    kernel void k(global const void *x, global const void *other, global float *y) {
      int i = get_global_id(0);
      y[i] = ((global const Body *)x)[i].mass + ((global const float2 *)other)[i].x;
    }`,
  "one.npz": fixture("one-array.npz"),
  "records.npz": fixture("records.npz"),
  "comma.csv": "Wert\n1,5\n2,25\n3,75\n",
  "thousands.csv": "count\n1,234\n5,678\n",
  "text.dat": "1 2\n3 4\n",
  "grey.png": encode({ width: 2, height: 1, channels: 1, data: Uint8Array.of(50, 200) }),
});

const run = async (line) => (await sandbox.clplay(`run ${line} -d oclgrind --json`.split(" "))).json.results[0];

it.each([
  ["float.cl --arg x=comma.csv", [1.5, 2.25, 3.75]],
  ["float.cl --arg x=one.npz", [0, 1, 2, 3]],
  ["float.cl --arg x=records.npz:complex", [1, 2, 3, -4]],
  ["int.cl --arg x=csv:text.dat --global 4", [1, 2, 3, 4]],
  ["int.cl --arg x=raw:text.dat", [0x0a322031, 0x0a342033]],
  ["void.cl --arg x=one.npz", [0, 1, 2, 3]],
])("runs %s", async (line, values) => expect(valuesOf(await run(line)).y).toEqual(values));

it.each([
  ["float.cl --arg x=thousands.csv", 'line 2: "1,234"'],
  ["float.cl --arg x=records.npz", "several arrays"],
  ["float.cl --arg x=text.dat", "it is text, not raw float values"],
  ["void.cl --arg x=comma.csv", 'Give the buffer a "type"'],
])("refuses %s", async (line, message) => expect(errorsOf(await run(line))).toContain(message));

it("saves a grey picture as it was loaded", async () => {
  await run("int.cl --arg x=grey.png --save x=saved.png");
  expect([...decode(readFileSync(sandbox.path("saved.png"))).data]).toEqual([50, 50, 50, 255, 200, 200, 200, 255]);
});

it("gives an exported program the same records, each with its own layout", async () => {
  const buffers = {
    x: { init: { kind: "file", file: "r.npz:aligned" } },
    other: { init: { kind: "file", file: "r.npz:swapped" } },
    y: { expect: { values: [4.5, 7.5] } },
  };
  const files = { "k.cl": { path: "records.cl" }, "r.npz": { path: "records.npz" } };
  sandbox.write({ "r.clplay.json": { ...documentWith(""), files, buffers } });
  expect(await run("r.clplay.json")).toMatchObject({ ok: true });
  expectPass(compile((await sandbox.clplay(["export", "r.clplay.json", "-d", "oclgrind"])).stdout)());
});

it("reads a file anew when its content changes under the same name", async () => {
  for (const value of [1, 2]) {
    const files = { "k.cl": copyOf("float"), "x.csv": `${value}\n` };
    const document = { ...documentWith(""), files, buffers: { x: { init: { kind: "file", file: "x.csv" } } } };
    expect((await call("run", document, "oclgrind", { values: 1 })).buffers.y.values).toEqual([value]);
  }
});
