import { chmodSync, readFileSync } from "node:fs";
import { encodeLink } from "@clplay/protocol";
import { expect, test } from "vitest";
import { kernel } from "../../testing/builds.ts";
import {
  document,
  files,
  fixture,
  fixturePath,
  placesOf,
  SPILL,
  sandboxWithSources,
} from "../../testing/machine-code.ts";

const sandbox = sandboxWithSources();

const fakeTool = (name, script) => {
  sandbox.write({ [name]: `#!/bin/sh\n${script}\n` });
  chmodSync(sandbox.path(name), 0o755);
  return sandbox.path(name);
};

test("--against takes each side's own headers, and fails where there is nothing to compare", async () => {
  sandbox.write({
    "old/k.cl": files["k.cl"],
    "old/h.h": files["h.h"].replace("v * a", "v + a"),
    "broken.cl": kernel("first", "zz;"),
    "k.ptx": fixture("k.ptx"),
  });
  const [changed, broken, binary] = await Promise.all(
    [
      ["k.cl", "old/k.cl"],
      ["k.cl", "broken.cl"],
      ["k.ptx", "k.cl"],
    ].map(([now, before]) =>
      sandbox.clplay(["asm", now, "--against", before, "--target", "sm_90", "--kernel", "first"]),
    ),
  );
  expect([changed.status, broken.status, binary.status]).toEqual([0, 1, 0]);
  expect(changed.stdout).toMatch(/^1 line added, 1 removed\.$.*^- +add\.rn\.f32.*^\+ +mul\.rn\.f32/ms);
  expect(broken.stdout).toMatch(/nothing to hold it against: broken\.cl:1: .*zz/);
  expect(binary.stdout).toMatch(/\d+ lines added/);
});

test("occupancy heeds a required size and owns up to local arguments; --kernel tells only its spills", async () => {
  sandbox.write({
    "groups.cl": `__attribute__((reqd_work_group_size(16, 4, 1))) ${kernel("first")}
kernel void second(global int *o, local int *t) { t[*o] = 1; barrier(CLK_LOCAL_MEM_FENCE); *o = *t; }`,
    "both.cl": `${SPILL}\n${kernel("calm")}`,
  });
  const env = { CLPLAY_PTXAS: fakeTool("groups-ptxas", `cat "${fixturePath("k.ptxas.log")}" >&2`) };
  const targets = ["gfx1030", "sm_90", "dg2"].flatMap((name) => ["--target", name]);
  const { json } = await sandbox.clplay(["asm", "groups.cl", ...targets, "--json"], { env });
  expect(
    json.results.map(({ kernels }) => kernels.map(({ occupancy }) => [occupancy.groupSize, occupancy.isUpperBound])),
  ).toEqual(
    Array(3).fill([
      [64, undefined],
      [256, true],
    ]),
  );
  const calm = await sandbox.clplay(["asm", "both.cl", "--target", "gfx1030", "--kernel", "calm", "--json"]);
  expect([calm.status, calm.json.diagnostics]).toEqual([0, []]);
});

test("prints source lines between the instructions, and saves a target's binary", async () => {
  const { status, stdout } = await sandbox.clplay([
    "asm",
    "k.cl",
    "--target",
    "gfx1030",
    "--local",
    "64",
    "-o",
    "k.hsaco",
  ]);
  expect(stdout).toMatch(/^first: registers \d+;.*occupancy 100% \(with groups of 64\)$/m);
  expect(stdout).toMatch(/^; h\.h:2: return v \* a;\n(?: {2}s_wait.*\n)? {2}v_mul_f32/m);
  expect([status, readFileSync(sandbox.path("k.hsaco"), "latin1").slice(1, 4)]).toEqual([0, "ELF"]);
});

test("gives PoCL's two languages as JSON, for a link too, and with LLVM's objdump", async () => {
  const link = `http://localhost/#s=${await encodeLink(document)}`;
  const { json } = await sandbox.clplay(["asm", link, "--kernel", "first", "--json"], {
    env: { CLPLAY_OBJDUMP: "" },
  });
  expect(json.results).toMatchObject(
    ["assembly", "llvm"].map((language) => ({
      target: expect.stringMatching(/^pocl/),
      language,
      kernels: [{ name: "first" }],
    })),
  );
  for (const code of json.results) expect(placesOf(code, /mul[ps]s|fmul/)).toEqual(["h.h:2"]);
});

test("goes from PTX to SASS and its spills, with the recorded output of NVIDIA's tools", async () => {
  sandbox.write({ "nvidia.cl": fixture("spill.cl") });
  const ptxas = `echo "$@" > "${sandbox.path("cuda/args")}"\ncat "${fixturePath("spill.ptxas.log")}" >&2\n: > code.cubin`;
  const env = {
    CLPLAY_PTXAS: fakeTool("cuda/ptxas", ptxas),
    CLPLAY_NVDISASM: fakeTool("cuda/nvdisasm", `cat "${fixturePath("spill.sass")}"`),
  };
  const args = [
    "asm",
    "nvidia.cl",
    "--target",
    "sm_90",
    "-D",
    "COUNT=28",
    "--options=-cl-nv-maxrregcount=24",
    "--json",
  ];
  const { json } = await sandbox.clplay(args, { env });
  expect(json.results).toMatchObject(["ptx", "sass"].map((language) => ({ language, kernels: [{ registers: 24 }] })));
  expect(json.diagnostics).toContainEqual(expect.objectContaining({ severity: "warning", file: "nvidia.cl", line: 5 }));
  expect(readFileSync(sandbox.path("cuda/args"), "utf8")).toMatch(/-arch=sm_90 .*--maxrregcount=24/);
});

test("says what to install, and refuses what it cannot do", async () => {
  sandbox.write({ "junk.bin": new Uint8Array([1, 2, 3]), "bad.cl": kernel("k", "zz;") });
  const env = { CLPLAY_OCLOC: "" };
  const [targets, ...refusals] = await Promise.all(
    [
      ["--targets", "--json"],
      ["k.cl", "--target", "dg2"],
      ["k.cl", "--target", "z80"],
      ["junk.bin"],
      ["k.cl", "--target", "llvm", "--kernel", "third"],
      ["bad.cl", "--target", "llvm"],
    ].map((args) => sandbox.clplay(["asm", ...args], { env })),
  );
  const named = Object.fromEntries(targets.json.targets.map((target) => [target.name, target]));
  expect(named).toMatchObject({
    gfx1030: { available: true },
    dg2: { available: false, fix: expect.stringContaining("intel-opencl-icd") },
  });
  expect(refusals.map(({ status, stdout, stderr }) => `${status} ${stdout}${stderr}`)).toEqual(
    [
      /^2 .*intel-opencl-icd/,
      /^2 .*no target "z80"/,
      /^2 .*no disassembler/,
      /^2 .*kernels are: first, second/,
      /^1 bad\.cl:1:\d+: error/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
});
