import { isErrorOf } from "@clplay/protocol";
import { call, onEachConnection } from "@/agent/connection.ts";
import { usePreferences } from "../shell/preferences.ts";
import { isLarge, useWork } from "../work/store.ts";
import { buildParams, useRevision } from "./input.ts";
import { build, currentVerdict, forgetBuilds, mayCompile, useBuild } from "./store.ts";

/** Longer than the gap between two keys of a word. */
const PAUSE_MS = 150;
/** A build that takes longer can spare the moment that clangd needs, and would slow it down. */
const QUICK_BUILD_MS = 150;
/** One that takes longer still is seldom done before the next key, and only takes the cores from clangd and the page. */
const SLOW_BUILD_MS = 400;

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

/** Asks at once where that is cheap, and at the latest when the typing pauses. */
function answerEdit(): void {
  clearTimeout(timer);
  timer = undefined;
  if (!isLive()) return;
  const isHeavy = isLarge(buildParams().document);
  function askDriver() {
    if (timer !== pause || !isLive()) return;
    timer = undefined;
    if (isHeavy) analyze();
    buildUnlessAsked();
  }
  const pause = setTimeout(askDriver, PAUSE_MS);
  timer = pause;
  if (isHeavy) return;
  const analysis = analyze();
  if (lastBuildMs < QUICK_BUILD_MS) askDriver();
  else if (lastBuildMs < SLOW_BUILD_MS) analysis.then(askDriver);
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
