import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { report } from "../report.ts";
import { CLPLAY, type Stage } from "../stage.ts";
import { inTurns, median, timed } from "../timing.ts";

const through = "command line";
const PROGRAMS = 20;
const SIZES = [64, 128, 256, 512, 1024];

/** Each case has a size, an argument and an expectation of its own. */
function documentOf(program: number) {
  const source = `kernel void k(global const int *x, global int *y, int by) { size_t i = get_global_id(0); y[i] = by * x[i] + ${program}; }`;
  const args = [{ buffer: "x" }, { buffer: "y" }, { name: "by", value: 1 }];
  return {
    version: 2 as const,
    main: "k.cl",
    files: { "k.cl": source },
    defines: { N: 64 },
    buffers: { x: { type: "int", count: "N", init: { kind: "ramp" as const } }, y: { type: "int", count: "N" } },
    launches: [{ kernel: "k", global: ["N"], local: [64], args }],
    cases: SIZES.map((N, by) => ({
      name: `size ${N}`,
      defines: { N },
      args: { by },
      buffers: { y: { expect: { values: Array.from({ length: N }, (_, at) => by * at + program) } } },
    })),
  };
}

export async function testing(stage: Stage): Promise<void> {
  const clplay = (...args: string[]) => stage.time(...CLPLAY, ...args, "-d", stage.platform);
  const documents = Array.from({ length: PROGRAMS }, (_, at) => documentOf(at));
  const files = documents.map((document, at) => stage.write(`suite/${at}.clplay.json`, document));
  // Where the driver chooses the local size, PoCL compiles the kernel again for each.
  for (const [at, { launches, ...document }] of documents.entries())
    stage.write(`open/${at}.clplay.json`, { ...document, launches: launches.map(({ local: _, ...launch }) => launch) });

  const runs: number[] = [];
  const runSome = async () => {
    for (const size of SIZES) runs.push(await clplay("run", files[runs.length] ?? "", "--case", `size ${size}`));
  };
  await runSome();
  const [suite, open] = [await clplay("test", "suite"), await clplay("test", "open")];
  await runSome();
  const cases = PROGRAMS * SIZES.length;
  const baseline: [string, number] = [
    `${cases} times the median of ${runs.length} \`clplay run\``,
    cases * median(runs),
  ];
  const what = `Test, ${cases} cases of ${PROGRAMS} programs`;
  report({ what, through, ours: suite, baseline, target: { times: 1 / 5 } });
  report({ what: `${what}, with no local size`, through, ours: open, baseline });
  const one = await clplay("test", files[0] ?? "", "--filter", "size 64");
  report({ what: "Test, one case", through, ours: one, baseline: ["`clplay run`", median(runs)] });
}

export async function exporting(stage: Stage): Promise<void> {
  const { client, device } = await stage.agent();
  const clplay =
    (...args: string[]) =>
    () =>
      stage.time(...CLPLAY, ...args, "-d", device);
  const document = documentOf(0);
  const small = stage.write("small.clplay.json", document);
  writeFileSync(join(stage.folder, "x.bin"), new Int32Array(2 ** 24).fill(0x01020304));
  const large = stage.write("large.clplay.json", {
    ...document,
    files: { ...document.files, "x.bin": { path: "x.bin" } },
    defines: { N: 2 ** 24 },
    buffers: { ...document.buffers, x: { type: "int", init: { kind: "file", file: "x.bin" } } },
  });
  const [built, smallC, smallPython, largePython] = await inTurns(
    3,
    clplay("build", small),
    clplay("export", small, "-o", "small.c"),
    clplay("export", small, "-o", "small.py"),
    clplay("export", large, "-o", "large.py"),
  );
  const baseline: [string, number] = ["`clplay build`", built];
  report({ what: "Export to C, small", through, ours: smallC, baseline });
  report({ what: "Export to Python, small", through, ours: smallPython, baseline });
  report({ what: "Export to Python, 64 MiB of data", through, ours: largePython, baseline });
  const [c, python] = await inTurns(
    9,
    () => timed(() => client.call("export", { device, document })),
    () => timed(() => client.call("export", { device, document, to: "python" })),
  );
  report({ what: "Export to C, small", through: "socket", ours: c });
  report({ what: "Export to Python, small", through: "socket", ours: python });
}
