import { readFile, stat } from "node:fs/promises";
import { sum } from "@clplay/experiment/data";
import { removeFolder, scratchFolder } from "@clplay/jobs/scratch";
import { ClplayError, formatBytes, limits, type ResultOf } from "@clplay/protocol";
import { zipSync } from "fflate";
import type { Engine } from "../engine.ts";
import type { RunOrder } from "../run/launchable.ts";
import { type ExportOptions, exportProgram } from "./export.ts";

/** For a client that gets one answer and has no folder. With `archive`, a program that has large data comes as a ZIP too. */
export async function exportAtOnce(
  engine: Engine,
  order: RunOrder,
  { archive, ...options }: ExportOptions & { archive?: boolean },
): Promise<ResultOf<"export">> {
  const folder = archive ? scratchFolder("export") : undefined;
  try {
    const { files, ...result } = await exportProgram(engine, order, { ...options, folder });
    if (files.length === 0) return result;
    const size = sum(await Promise.all(files.map(async ({ path }) => (await stat(path)).size)));
    if (size > limits.documentBytes)
      throw new ClplayError(
        "limit",
        `The program has ${formatBytes(size)} of data, and an archive holds at most ${formatBytes(limits.documentBytes)}. Use clplay export -o FILE.`,
      );
    const data = await Promise.all(files.map(async ({ name, path }) => [name, await readFile(path)]));
    const entries = { [result.name]: Buffer.from(result.text), ...Object.fromEntries(data) };
    // Packing would hold the agent up for seconds.
    return { ...result, bytes: zipSync(entries, { level: 0 }) };
  } finally {
    if (folder) removeFolder(folder);
  }
}
