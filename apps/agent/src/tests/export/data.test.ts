import { appendFileSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { unzipSync } from "fflate";
import { expect, test } from "vitest";
import { documentWith, expectPass, useExporter } from "../../testing/exporter.ts";

const { sandbox, call, compile, compileFile, scriptFile } = useExporter();
const exportOf = (...args) => sandbox.clplay(["export", "-d", "oclgrind", ...args]);
const floats = (count, valueAt) => Buffer.from(Float32Array.from({ length: count }, (_, at) => valueAt(at)).buffer);

/** Adds `x`'s last values to those of `X`, with a table for `step`. */
const adding = (count, fileOf) =>
  documentWith("kernel void k(global const float *x, global float *y, int at) { y[at] += x[LAST - at]; }", {
    files: {
      "x.bin": fileOf(
        "x.bin",
        floats(count, (at) => at),
      ),
      "y.bin": fileOf(
        "y.bin",
        floats(600, (at) => count - 1 - at),
      ),
    },
    defines: { LAST: count - 1 },
    steps: 600,
    buffers: {
      x: { init: { kind: "file", file: "x.bin" } },
      X: { init: { kind: "values", values: Array(600).fill(0) }, expect: { file: "y.bin" } },
    },
    launches: [{ kernel: "k", global: [1], args: [{ buffer: "x" }, { buffer: "X" }, { expr: "step ^ 1" }] }],
  });

function onDisk(name, bytes) {
  sandbox.write({ [name]: bytes });
  return { path: name };
}

test("large data goes beside the program, which finds it there", async () => {
  sandbox.write({ "large.clplay.json": adding(2 ** 22, onDisk) });
  const [{ json }] = await Promise.all(
    ["out/host.cpp", "out/host.py"].map((file) => exportOf("large.clplay.json", "-o", file, "--json")),
  );
  expect(json.dataFiles).toEqual(
    ["input_x", "input_x_2", "steps_of_at", "expected_x"].map((name) => `out/host.cpp.${name}.bin`),
  );
  expect(readFileSync(sandbox.path("out/host.cpp.input_x.bin")).equals(readFileSync(sandbox.path("x.bin")))).toBe(true);
  expect(readFileSync(sandbox.path("out/host.py"), "utf8").split("\n").length).toBeLessThan(150);
  expect(readFileSync(sandbox.path("out/host.cpp"), "utf8").split("\n").length).toBeLessThan(800);

  renameSync(sandbox.path("out"), sandbox.path("moved"));
  const program = compileFile("moved/host.cpp");
  for (const run of [program, scriptFile("moved/host.py")]) expectPass(run());
  appendFileSync(sandbox.path("moved/host.cpp.expected_x.bin"), "1");
  expect(program()).toMatchObject({ status: 1, stderr: expect.stringContaining("must have 2400 bytes") });
  rmSync(sandbox.path("moved/host.cpp.input_x.bin"));
  expect(program()).toMatchObject({ status: 1, stderr: expect.stringContaining("cannot open host.cpp.input_x.bin") });

  const stderr = expect.stringContaining("With clplay export -o FILE, data goes to files");
  expect(await exportOf("large.clplay.json")).toMatchObject({ status: 2, stdout: "", stderr });
});

test("a data file is replaced only if it is the last export's, and unedited", async () => {
  const exportWith = (count) => {
    sandbox.write({ "small.clplay.json": adding(count, onDisk) });
    return exportOf("small.clplay.json", "-o", "again/host.c");
  };
  const contents = () =>
    readdirSync(sandbox.path("again")).map((name) => readFileSync(sandbox.path(`again/${name}`), "hex"));
  expect([(await exportWith(600)).status, (await exportWith(700)).status]).toEqual([0, 0]);
  expectPass(compileFile("again/host.c")());
  appendFileSync(sandbox.path("again/host.c.expected_x.bin"), "mine");
  const before = contents();
  expect(await exportWith(800)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("expected_x.bin is in the way"),
  });
  expect(contents()).toEqual(before);
});

test("the socket gives one text, or an archive if asked", async () => {
  const document = adding(600, (_, bytes) => ({ base64: bytes.toString("base64") }));
  const whole = await call("export", document);
  expect(whole.bytes).toBeUndefined();
  expectPass(compile(whole.text)());
  const { name, bytes } = await call("export", document, "oclgrind", { to: "python", archive: true });
  sandbox.write(unzipSync(bytes));
  expectPass(scriptFile(name)());
});
