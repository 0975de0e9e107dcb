import { appendFileSync, rmSync } from "node:fs";
import { builtinLayout } from "@clplay/experiment/data";
import { writeDataFile } from "@clplay/experiment/data-files";
import type { Layout } from "@clplay/protocol";
import { peakPss } from "../processes.ts";
import { report } from "../report.ts";
import { CLPLAY, type Stage } from "../stage.ts";

const FILE_BYTES = 500e6;
const MiB = 2 ** 20;

/** Makes a file of floats, and returns its path. */
async function floatsFile(stage: Stage, format: "csv" | "npy", bytes: number): Promise<string> {
  const path = stage.write(`floats.${format}`, "");
  if (format === "csv") {
    const rows = Array.from({ length: 1000 }, () => `${Math.random().toFixed(7)}\n`).join("");
    for (let done = 0; done < bytes; done += rows.length) appendFileSync(path, rows);
    return path;
  }
  const layout = builtinLayout("float") as Layout;
  const buffer = { layout, count: bytes / 4, writable: false, stats: { min: 0, max: 0, mean: 0, nans: 0 } };
  for await (const piece of writeDataFile("npy", buffer, (_, count) => new Uint8Array(4 * count).fill(0x3f)))
    appendFileSync(path, piece);
  return path;
}

/** On a CPU device the peak includes the kernel's input and output, and the copy that repeats start from. */
export async function data(stage: Stage): Promise<void> {
  const source = stage.write(
    "copy.cl",
    "kernel void k(global const float *x, global float *y) { y[get_global_id(0)] = x[get_global_id(0)]; }",
  );
  async function copy(format: "csv" | "npy", bytes: number) {
    const path = await floatsFile(stage, format, bytes);
    const { pid, done } = stage.start([
      ...CLPLAY,
      "run",
      source,
      "-d",
      stage.platform,
      "--timeout",
      "600",
      "--arg",
      `x=${path}`,
    ]);
    const measured = { peak: await peakPss(pid, done), milliseconds: await done };
    rmSync(path);
    return measured;
  }
  const through = "command line";
  for (const format of ["csv", "npy"] as const) {
    const [tenth, whole] = [await copy(format, FILE_BYTES / 10), await copy(format, FILE_BYTES)];
    const what = `Run a copy of a 500 MB \`.${format}\``;
    const baseline: [string, number] = ["the file", FILE_BYTES / MiB];
    report({ what: `${what}, peak memory`, through, unit: "MiB", ours: whole.peak, baseline, target: { times: 4 } });
    report({
      what,
      through,
      ours: whole.milliseconds,
      baseline: ["a tenth of it", tenth.milliseconds],
      target: { times: 10 },
    });
  }
}
