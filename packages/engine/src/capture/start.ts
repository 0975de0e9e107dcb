import { mkdirSync, mkdtempSync } from "node:fs";
import { join } from "node:path";
import { absolutePath, fileError } from "@clplay/jobs/disk";
import { removeFolder, scratchRoot } from "@clplay/jobs/scratch";
import { badInput } from "@clplay/protocol";
import { DeviceCatalog } from "../drivers/catalog.ts";
import { createEngine } from "../engine.ts";
import { DataStore } from "./data-store.ts";
import { finish } from "./finish.ts";
import { attaching, captureLibrary } from "./library.ts";
import { type Choice, Recorder } from "./recorder.ts";
import { listenForReports } from "./reports.ts";
import { Tallies } from "./tallies.ts";

function openStore(given: string): DataStore {
  try {
    const folder = absolutePath(given);
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const rawFolder = mkdtempSync(join(folder, ".capturing-"));
    process.on("exit", () => removeFolder(rawFolder));
    return new DataStore(folder, rawFolder);
  } catch (error) {
    throw fileError(error, "write in", given);
  }
}

/** Gives the environment in which to run the application. No driver is loaded before that has ended. */
export async function startCapture(
  folder: string,
  choice: Choice,
  cacheFolder: string,
  system: string = process.platform,
) {
  if (system !== "linux")
    throw badInput("Capturing works on Linux only. A capture that was made there opens on any system.");
  const library = await captureLibrary(cacheFolder);
  const socket = join(scratchRoot(), "capture");
  const recorder = new Recorder(choice, new Tallies(join(scratchRoot(), "tallies")), openStore(folder));
  const server = await listenForReports(socket, (report) => recorder.answer(report));
  return {
    env: {
      ...process.env,
      ...attaching(library, process.env),
      CLPLAY_CAPTURE_SOCKET: socket,
      CLPLAY_CAPTURE_TALLIES: recorder.tallies.path,
      CLPLAY_CAPTURE_FOLDER: recorder.store.rawFolder,
    },
    finish(signal: AbortSignal) {
      server.close();
      return finish(createEngine(new DeviceCatalog()), recorder, signal);
    },
  };
}
