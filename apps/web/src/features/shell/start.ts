import type { ClDocument } from "@clplay/protocol";
import { onEachConnection } from "@/agent/connection.ts";
import { report } from "@/ui/notices.tsx";
import { startCountingRevisions } from "../build/input.ts";
import { startLiveBuilds } from "../build/live.ts";
import { startShowingProblems } from "../build/shown.ts";
import { listDevices } from "../devices/store.ts";
import { startDiskSync } from "../disk/sync.ts";
import { startModels } from "../editor/models.ts";
import { registerProviders } from "../editor/providers.ts";
import { startForgettingRuns } from "../run/store.ts";
import { startForgettingTrials } from "../tune/store.ts";
import { arrive } from "../work/arrive.ts";
import { startAutosave } from "../work/autosave.ts";
import { startShortcuts } from "./shortcuts.tsx";

let isStarted = false;

/** Connects the features' stores, which live outside React, and loads the tab's work. */
export function start(firstDocument: ClDocument): void {
  if (isStarted) return;
  isStarted = true;
  startCountingRevisions();
  startLiveBuilds();
  startShowingProblems();
  startModels();
  registerProviders();
  startAutosave();
  startDiskSync();
  startForgettingRuns();
  startForgettingTrials();
  startShortcuts();
  // A lost connection has its own banner, and the list is asked for again when it is back.
  onEachConnection(() => listDevices().catch(() => {}));
  arrive(firstDocument).catch(report);
}
