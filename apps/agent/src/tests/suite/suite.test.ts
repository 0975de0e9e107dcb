import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { afterAll, expect, test } from "vitest";
import { Sandbox } from "../../testing/harness.ts";
import { documentWith } from "../../testing/running.ts";

const sandbox = new Sandbox();
afterAll(() => sandbox.dispose());

const SCALE = "kernel void k(global int *x, int by) { x[get_global_id(0)] *= by; }";
const giving = (...values) => ({ x: { expect: { values } } });
const scaling = (more = {}, source = SCALE) =>
  documentWith(source, {
    defines: { N: 2 },
    buffers: { x: { type: "int", count: "N", init: { kind: "ramp", start: 1 } } },
    launches: [{ kernel: "k", global: ["N"], args: [{ buffer: "x" }, { name: "by", value: 2 }] }],
    ...more,
  });
const read = (name, encoding = "utf8") => readFileSync(sandbox.path(name), encoding);
/** The simulator builds in a moment. */
const simulated = (...args) => sandbox.clplay(["test", "-d", "oclgrind", ...args]);
const outcomesOf = ({ json }) =>
  Object.fromEntries(json.results.map((result) => [result.case ?? result.file, result.ok || result.reason]));
const saying = (text) => expect.stringContaining(text);

const ODD_NAME = "<&\"'>\n]]> \u001b[2J größe \ud800";

test("runs a folder's cases, fails those that show nothing, and writes JUnit XML", async () => {
  const cases = [
    { name: "plain", buffers: giving(2, 4) },
    { name: "larger", defines: { N: 3 }, args: { by: 10 }, buffers: giving(10, 20, 30) },
    { name: ODD_NAME, args: { by: 3 }, buffers: giving(2, 4) },
    { name: "no check" },
    { name: "own reference", buffers: { x: { expect: { reference: [{ kernel: "k" }] } } } },
    { name: "misspelt", defines: { M: 3 }, buffers: giving(2, 4) },
    { name: "no data", buffers: { x: { expect: { file: "gone.npy" } } } },
    { name: "too wide", global: ["N + 1"], args: { by: 0 }, fails: "guards" },
    { name: "not wrong", buffers: giving(2, 4), fails: "expect" },
    { name: "not checked", buffers: { x: { expect: { device: { name: "absent" } } } }, fails: "expect" },
  ];
  sandbox.write({
    "all/a.clplay.json": scaling({ cases }, SCALE.replace("{", '{ if (by == 3) printf("</a>\\x01\\n");')),
    "all/deep/broken.clplay.json": "{",
    "all/deep/elsewhere.clplay.json": scaling({ device: { name: "absent" } }),
    "all/deep/faulty.clplay.json": scaling({}, "kernel void k() { oops; }"),
    "all/other.json": "{",
    "out/junit.xml": "<testsuites/>",
  });
  const result = await sandbox.clplay([
    "test",
    "all",
    "all/a.clplay.json",
    "--json",
    "--no-watch",
    "--junit",
    "out/junit.xml",
  ]);
  expect(outcomesOf(result)).toEqual({
    plain: true,
    larger: true,
    [ODD_NAME]: saying("x[0]: 3, expected 2"),
    "no check": saying("It checks nothing"),
    "own reference": saying("that is the same run"),
    misspelt: saying("no source, size or argument uses the define M"),
    "no data": saying("gone.npy"),
    "too wide": true,
    "not wrong": 'It should fail the check "expect", and does not.',
    "not checked": saying("absent"),
    "all/deep/broken.clplay.json": saying("is not JSON"),
    "all/deep/elsewhere.clplay.json": saying("absent, which is not on this machine"),
    "all/deep/faulty.clplay.json": saying("oops"),
  });
  expect(result).toMatchObject({ status: 1, stderr: "" });
  expect(result.json.results).toHaveLength(13);
  expect(result.json.results[3]).toMatchObject({
    file: "all/a.clplay.json",
    device: saying("pocl-"),
    verdict: "failed",
  });

  const reader = `import json, sys, xml.etree.ElementTree as tree
root = tree.parse(sys.argv[1]).getroot()
cases = [[case.get("name"), case.findtext("failure"), case.findtext("system-out")] for case in root.iter("testcase")]
print(json.dumps({**root.attrib, "suites": len(root), "cases": cases}))`;
  const junit = JSON.parse(spawnSync("/usr/bin/python3", ["-c", reader, sandbox.path("out/junit.xml")]).stdout);
  expect(junit).toMatchObject({ tests: "13", failures: "10", suites: 4 });
  expect(junit.cases[0]).toEqual([saying("plain on "), null, null]);
  expect(junit.cases[2]).toEqual([
    saying("<&\"'>\n]]> \\u{1b}[2J größe \uFFFD on "),
    saying("expected 2"),
    saying("</a>\\u{1}\n"),
  ]);
});

test("filters by name, takes --check and all devices, and runs one case by itself", async () => {
  const source = "kernel void k(global int *x, int by) { x[get_global_id(0) * STRIDE] = by; }";
  const cases = [
    { name: "Apart", buffers: giving(2, 2) },
    { name: "together", defines: { STRIDE: 0 }, args: { by: "7" }, buffers: giving(7, 2) },
  ];
  sandbox.write({
    "some/a.clplay.json": scaling(
      { defines: { N: 2, STRIDE: 1 }, cases },
      source.replace("= by", "+= by - 1 - get_global_id(0) * STRIDE"),
    ),
  });
  const [apart, checked, alone] = await Promise.all([
    sandbox.clplay(["test", "some", "-d", "all", "--no-watch", "--filter", "json: apart"]),
    simulated("some", "--check", "--json"),
    sandbox.clplay(["run", "some/a.clplay.json", "--case", "Apart", "-d", "oclgrind", "--json"]),
  ]);
  expect(apart.stdout).toMatch(
    /^PASSED some\/a.clplay.json: Apart on .*\nPASSED .* on Oclgrind Simulator\n2 passed, 0 failed on /,
  );
  expect(outcomesOf(checked)).toEqual({ Apart: true, together: saying("race") });
  expect([apart.status, alone.json.results[0].verdict]).toEqual([0, "passed"]);
});

test("refuses a suite that would test nothing, and outputs that would cost an input", async () => {
  sandbox.write({
    "none/k.cl": SCALE,
    "one/a.clplay.json": scaling(),
    "two/b.clplay.json": scaling(),
    "mine.json": { mine: 1 },
  });
  const refusals = {
    none: "has no .clplay.json documents",
    "none/k.cl": "is not a document",
    absent: "There is no file or folder",
    "one --filter a.clplay --filter b.clplay": 'No test has "b.clplay"',
    "one -d absent": 'No device fits "absent"',
    "one --junit one/a.clplay.json": "would overwrite the input",
    "--junit one/a.clplay.json two": "one/a.clplay.json is in the way",
    "one --baseline mine.json": "clplayBaseline",
    "one --record -DN=3": "--record takes no",
  };
  for (const [words, message] of Object.entries(refusals))
    expect(await sandbox.clplay(["test", ...words.split(" ")])).toMatchObject({ status: 2, stderr: saying(message) });
});

test("records only sound runs that lack an expectation, and keeps all else in the files", async () => {
  const cases = [
    { name: "a b" },
    { name: "A-b", defines: { N: 3 } },
    { name: "wrong", buffers: giving(0, 0) },
    { name: "strays", global: [3] },
    { name: "idle", args: { by: 1 } },
  ];
  const plain = JSON.stringify(scaling({ _note: "größe", _id: 1, cases }), null, "\t");
  const text = `\uFEFF${plain.replace('"_id": 1', '"_id": 12345678901234567890.10').replaceAll("\n", "\r\n")}`;
  const open = "kernel void k(global int *x, int by) { if (x[0] == 1) x[0] = by; }";
  sandbox.write({
    "new/a.clplay.json": text,
    "new/a-expected/a-b-x.npy": "mine",
    "new/open.clplay.json": documentWith(open, { launches: [{ kernel: "k" }] }),
    "new/whole.clplay.json": scaling(),
  });
  const recording = await simulated("new", "--record", "--abs", "0.5", "--json");
  expect(outcomesOf(recording)).toEqual({
    "a b": true,
    "A-b": true,
    wrong: saying("differs from"),
    strays: expect.stringMatching(/write|written|read/i),
    idle: saying("nothing to record"),
    "new/open.clplay.json": saying("are proposals"),
    "new/whole.clplay.json": true,
  });
  expect(readdirSync(sandbox.path("new/a-expected")).sort()).toEqual(["a-b-x-2.npy", "a-b-x-3.npy", "a-b-x.npy"]);
  expect(read("new/a-expected/a-b-x.npy")).toBe("mine");
  const recorded = read("new/a.clplay.json");
  expect(recorded).toContain('"expect": { "file": "a-expected/a-b-x-2.npy", "abs": 0.5 }');
  expect(recorded.replace(/,\r\n\t+"(buffers|a-expected[^"]*)": \{ .*\}/g, "")).toBe(text);

  sandbox.write({ "new/a.clplay.json": recorded.replace("*= by", "+= by") });
  rmSync(sandbox.path("new/a-expected/a-b-x-3.npy"));
  const filters = ["a b", "A-b", "whole"].flatMap((name) => ["--filter", name]);
  const looser = await simulated("new", "--record", "--abs", "2", "--json", "--filter", "A-b");
  expect(outcomesOf(looser)).toEqual({ "A-b": saying('Set "abs" there') });
  const again = await simulated("new", "--record", "--json", ...filters);
  expect(outcomesOf(again)).toEqual({
    "a b": saying("x[0]: 3, expected 2"),
    "A-b": true,
    "new/whole.clplay.json": true,
  });
  expect(again.json.results.map((result) => result.recorded)).toEqual([
    undefined,
    ["new/a-expected/a-b-x-3.npy"],
    undefined,
  ]);
  expect(read("new/a.clplay.json")).toBe(recorded.replace("*= by", "+= by"));
});

test("keeps times by device, and fails a slowdown", async () => {
  const source = `kernel void k(global int *x, int by) { for (volatile int i = 0; i < by; i++); x[get_global_id(0)] = 7; }`;
  const taking = (by) => {
    const cases = [
      { name: "loop", args: { by }, buffers: giving(7, 7) },
      { name: "wrong", buffers: giving(0, 0) },
    ];
    sandbox.write({ "timed/a.clplay.json": scaling({ cases }, source) });
  };
  const timing = (...flags) =>
    sandbox.clplay(["test", "timed", "--no-watch", "--baseline", "timed/times.json", "--json", ...flags]);
  const others = {
    clplayBaseline: 1,
    note: "mine",
    devices: { Other: { "a.clplay.json: loop": { medianMs: 1, spreadMs: 0 } } },
  };
  sandbox.write({ "timed/times.json": others });
  taking(1);
  const [{ time }] = (await timing()).json.results;
  const first = read("timed/times.json");
  expect(JSON.parse(first)).toMatchObject(others);
  expect(Object.values(JSON.parse(first).devices)[1]).toEqual({ "a.clplay.json: loop": time });

  // Against a time of 0, the outcome does not hang on how busy the machine is.
  const withTime = (medianMs) => first.replace(JSON.stringify(time.medianMs), medianMs);
  taking(10_000_000);
  sandbox.write({ "timed/times.json": withTime(0) });
  expect(outcomesOf(await timing("--filter", "loop")).loop).toMatch(/It takes .* more than 20% over the baseline's/);
  expect(read("timed/times.json")).toBe(withTime(0));
  const updated = await timing("--filter", "loop", "--update-baseline");
  expect(Object.values(JSON.parse(read("timed/times.json")).devices)[1]).toEqual({
    "a.clplay.json: loop": updated.json.results[0].time,
  });
  taking(1);
  expect([updated.status, (await timing("--filter", "loop")).status]).toEqual([0, 0]);
});
