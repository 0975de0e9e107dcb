import type { RunStore } from "@clplay/engine/results/store";
import { about } from "@clplay/experiment/plan";
import { badInput, isPacked, packedViews } from "@clplay/protocol";
import { extensionOf } from "@clplay/protocol/paths";
import { splitAssignment } from "./launch-flags.ts";
import type { Outputs } from "./outputs.ts";
import { complain } from "./terminal.ts";

/** Reads `NAME=[rgba:|argb:]FILE`. */
export function saveFrom(text: string) {
  const [buffer, file] = splitAssignment(text, "--save");
  const view = packedViews.find((name) => file.startsWith(`${name}:`));
  if (view && extensionOf(file) !== "png") throw badInput(`--save ${text}: ${view} is a way to save a .png.`);
  if (/\.npz(:[^/\\]*)?$/i.test(file))
    throw badInput(`--save ${text}: clplay does not write .npz archives, which can hold other arrays. Save to a .npy.`);
  return { buffer, view, path: view ? file.slice(view.length + 1) : file };
}

/** Saves a run's buffers, all or none. */
export async function saveBuffers(
  outputs: Outputs,
  store: RunStore,
  runId: string,
  saves: ReturnType<typeof saveFrom>[],
) {
  const { checkPacked, formatByName, whiteIn, writeDataFile } = await import("@clplay/experiment/data-files");
  const writings = saves.map(({ buffer, view, path }) => {
    const [info, format] = [{ ...store.buffer(runId, buffer), ...(view && { view }) }, formatByName(path)];
    about(`--save ${buffer}`, () => checkPacked(info));
    const { min, max } = info.stats;
    const white = whiteIn(info, info.stats);
    if (
      format === "png" &&
      info.view !== "heatmap" &&
      !isPacked(info.view) &&
      (min === "-inf" || max === "inf" || Number(min) < 0 || Number(max) > white * 1.001)
    )
      complain(`${buffer} runs from ${min} to ${max}, and is clamped to 0 to ${white} in ${path}.`);
    return {
      path,
      content: writeDataFile(extensionOf(path) === "tsv" ? "tsv" : format, info, (first, count) =>
        store.read({ runId, buffer, first, count }),
      ),
    };
  });
  await outputs.write(...writings);
}
