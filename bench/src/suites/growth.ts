import { join } from "node:path";
import { manyLines, withEdit } from "../inputs.ts";
import { peakPss } from "../processes.ts";
import { report } from "../report.ts";
import { CLPLAY, type Stage } from "../stage.ts";
import { twoBuffers } from "./runs.ts";

const COPY =
  "kernel void k(global const float *in, global float *out) { out[get_global_id(0)] = in[get_global_id(0)]; }";

/** Ten times the input may cost ten times the time and the peak memory, and no more. Start-up is included. */
export async function growth(stage: Stage): Promise<void> {
  const lines = (count: number) => stage.write("lines.cl", withEdit(manyLines(count * 10).join("\n")));
  function headers(count: number) {
    const names = Array.from({ length: count }, (_, at) => `h${at}.h`);
    for (const [at, name] of names.entries())
      stage.write(join("headers", name), `int f${at}(int x) { return x + ${at}; }\n`);
    return stage.write("headers/k.cl", withEdit(names.map((name) => `#include "${name}"`).join("\n")));
  }
  const cases: [what: string, usual: number, words: (size: number) => string[]][] = [
    ["Build 30,000 lines", 300, (size) => ["build", lines(size)]],
    ["Build with 4,000 headers", 400, (size) => ["build", headers(size)]],
    ["Share 300,000 lines", 3000, (size) => ["share", lines(size)]],
    [
      "Run 40 million elements",
      4_000_000,
      (size) => ["run", stage.write("run.json", twoBuffers(COPY, size)), "--repeats", "3"],
    ],
  ];
  for (const [what, usual, words] of cases) {
    const costs = [];
    for (const size of [usual, 10 * usual]) {
      const { pid, done } = stage.start([...CLPLAY, ...words(size)]);
      costs.push({ MiB: await peakPss(pid, done), ms: await done });
    }
    const [small, large] = costs;
    for (const unit of ["ms", "MiB"] as const) {
      if (!small || !large) continue;
      report({
        what,
        through: "command line",
        unit,
        ours: large[unit],
        baseline: ["a tenth of it", small[unit]],
        target: { times: 10 },
      });
    }
  }
}
