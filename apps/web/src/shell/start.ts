import type { ClDocument } from "@clplay/protocol";
import { createModels } from "@/features/editor/models.ts";
import { registerProviders } from "@/features/editor/providers.ts";
import { joinTraceToEditor } from "@/features/editor/trace.ts";
import type { Host } from "@/state/host.ts";
import { createPageStore } from "@/state/store.ts";
import { download, pickFiles } from "@/ui/download.ts";
import { readSetting, writeSetting } from "@/ui/settings.ts";
import { onNavigation, setFragment, tabHistory } from "./browser/address.ts";
import { connect, takeCredentials } from "./browser/agent.ts";
import { lock, lockedIds, records } from "./browser/storage.ts";
import { startShortcuts } from "./shortcuts.tsx";

const browser: Host = {
  connect,
  takeCredentials,
  address: () => new URL(location.href),
  setFragment,
  history: tabHistory,
  readSetting,
  writeSetting,
  records,
  lock,
  lockedIds,
  pickFiles,
  download,
  copy: (text) =>
    navigator.clipboard.writeText(text).then(
      () => true,
      () => false,
    ),
};

/** Makes the store on the browser's own means, joins the editor and the window to it, and loads the tab's draft. */
export function start(firstDocument: ClDocument) {
  const store = createPageStore(browser);
  const { arrival, autosave, messages } = store;
  const models = createModels(store);
  registerProviders(store, models);
  joinTraceToEditor(store, models);
  startShortcuts(store);
  addEventListener("beforeunload", (event) => autosave.flush() && event.preventDefault());
  addEventListener("pagehide", autosave.flush);
  addEventListener("pagehide", store.keptRuns.flush);
  arrival
    .arrive(firstDocument)
    .then(() => onNavigation(messages.reporting(() => arrival.followHistory(firstDocument))), messages.report);
  return { store, models };
}
