import type { RunStore } from "@clplay/engine/results/store";
import type { Outputs } from "./outputs.ts";
import { complain } from "./terminal.ts";

/** Saves a run's buffers, all or none. */
export async function saveBuffers(outputs: Outputs, store: RunStore, runId: string, saves: [string, string][]) {
  const { formatByName, whiteIn, writeDataFile } = await import("@clplay/experiment/data-files");
  const writings = saves.map(([buffer, path]) => {
    const [info, format] = [store.buffer(runId, buffer), formatByName(path)];
    const { min, max } = info.stats;
    const white = whiteIn(info, info.stats);
    if (format === "png" && info.view !== "heatmap" && (Number(min) < 0 || Number(max) > white * 1.001))
      complain(`${buffer} runs from ${min} to ${max}, and is clamped to 0 to ${white} in ${path}.`);
    return {
      path,
      content: writeDataFile(format, info, (first, count) => store.read({ runId, buffer, first, count })),
    };
  });
  await outputs.write(...writings);
}
