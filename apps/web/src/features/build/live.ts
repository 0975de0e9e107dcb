import { isErrorOf } from "@clplay/protocol";
import { call, onEachConnection } from "@/agent/connection.ts";
import { usePreferences } from "../shell/preferences.ts";
import { isLarge, useWork } from "../work/store.ts";
import { buildParams, useRevision } from "./input.ts";
import { build, currentVerdict, forgetBuilds, mayCompile, useBuild } from "./store.ts";

/** Longer than the gap between two keys of a word. */
const PAUSE_MS = 150;
/** A build that takes longer is seldom done before the next key, and only takes the cores from clangd and the page. */
const QUICK_BUILD_MS = 400;

let hasClangd = true;
let lastBuildMs = 0;
let timer: ReturnType<typeof setTimeout> | undefined;

/** clangd answers long before a driver can. The driver's verdict on the same text replaces its answer, never the reverse. */
async function analyze(): Promise<void> {
  const revision = useRevision.getState();
  try {
    if (!hasClangd) return;
    const { diagnostics } = await call("analyze", buildParams());
    if (revision === useRevision.getState() && !currentVerdict())
      useBuild.setState({ problems: { revision, diagnostics, isProvisional: true } });
  } catch (error) {
    if (isErrorOf(error, "notFound")) hasClangd = false;
  }
}

async function buildUnlessAsked(): Promise<void> {
  const { attempt } = useBuild.getState();
  if (attempt?.revision === useRevision.getState() && attempt.state !== "ended") return;
  const verdict = await build();
  if (verdict && !verdict.cached) lastBuildMs = verdict.buildMs;
}

const isLive = () => mayCompile() && usePreferences.getState().buildsAsYouType;

/** Asks at once where that is cheap, and otherwise when the typing pauses. */
function answerEdit(): void {
  clearTimeout(timer);
  if (!isLive()) return;
  const isHeavy = isLarge(buildParams().document);
  if (!isHeavy) analyze();
  if (!isHeavy && lastBuildMs < QUICK_BUILD_MS) {
    buildUnlessAsked();
    return;
  }
  timer = setTimeout(() => {
    if (!isLive()) return;
    if (isHeavy) analyze();
    buildUnlessAsked();
  }, PAUSE_MS);
}

export function startLiveBuilds(): void {
  useWork.subscribe(({ work }, before) => {
    if (work.id === before.work.id) return;
    lastBuildMs = 0;
    forgetBuilds();
  });
  // One edit can change several stores, one after the other.
  useRevision.subscribe((revision) => queueMicrotask(() => revision === useRevision.getState() && answerEdit()));
  usePreferences.subscribe((now, before) => now.buildsAsYouType && !before.buildsAsYouType && answerEdit());
  // A new agent does not know the old one's builds.
  onEachConnection(() => {
    hasClangd = true;
    useBuild.setState({ attempt: undefined });
    answerEdit();
  });
}
