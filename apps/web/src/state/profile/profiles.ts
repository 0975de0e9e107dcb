import { stepMs } from "@clplay/experiment/data";
import { badInput, type Counts, type Larger } from "@clplay/protocol";
import { withDefines } from "@clplay/source/options";
import type { Builds } from "../builds.ts";
import type { Connection } from "../connection.ts";
import type { Drafts } from "../drafts/current.ts";
import { newestOnly } from "../newest.ts";
import type { Overlay } from "../overlay.ts";
import type { Program } from "../program.ts";
import { type Run, type Runs, timingOf } from "../runs.ts";
import { SetupEditor } from "../setup/editor.ts";
import { createSlice } from "../slice.ts";
import { notesOf } from "./notes.ts";

interface ProfilesState {
  /** Of the shown run's launches. */
  launch: number;
  /** Those of runs that were not profiled, and none where they cannot be had. */
  counted: Map<Run, Counts[]>;
  isClosed: boolean;
}

interface Needs {
  connection: Connection;
  drafts: Drafts;
  program: Program;
  builds: Builds;
  runs: Runs;
  overlay: Overlay;
}

const EARLIER_RUNS = 5;
/** Counting takes many times as long as running, and nobody has asked for it. */
const MOST_COUNTED_MS = 500;
/** Cancelling a count ends a warm worker, which costs the next run more than a short wait does. */
const COUNT_GRACE_MS = 1000;

/** The runs that a run's roofline also shows: of the same device, the pinned one and those with one of its kernels. */
export function companionsOf(run: Run, { history, pinned }: { history: Run[]; pinned?: Run }): Run[] {
  const isLike = (other: Run) =>
    other !== run && other.result.device === run.result.device && other.result.launches.length > 0;
  const kernels = new Set(run.result.launches.map(({ kernel }) => kernel));
  const earlier = history
    .filter((other) => isLike(other) && other.number < run.number)
    .filter(({ result }) => result.launches.some(({ kernel }) => kernels.has(kernel)))
    .slice(0, EARLIER_RUNS);
  return [...new Set([...(pinned && isLike(pinned) ? [pinned] : []), ...earlier])];
}

const isQuick = ({ result }: Run) => {
  const { medianMs = Infinity, count = 1 } = timingOf(result) ?? {};
  return medianMs * (result.total?.meanMs === undefined ? 1 : count) < MOST_COUNTED_MS;
};

const workOf = ({ params, result }: Run) => JSON.stringify([result.build.buildId, result.setup, params.document.steps]);

/** The same program on the same inputs has the same counts. */
const isSameWork = (one: Run, other: Run) =>
  one.params.document.files === other.params.document.files && workOf(one) === workOf(other);

/** What is shown of the shown run's profile. */
export function createProfiles({ connection, drafts, program, builds, runs, overlay }: Needs) {
  const slice = createSlice<ProfilesState>({ launch: 0, counted: new Map(), isClosed: false });
  const nextCounting = newestOnly();

  function showLines(): void {
    const { profile, revision } = runs.get().shown ?? {};
    if (profile?.model && revision === program.revision())
      overlay.show("profile", notesOf(profile.launches, slice.get().launch, profile.model));
    else overlay.hide("profile");
  }

  function choose(launch: number): void {
    slice.set({ launch });
    if (overlay.get().shown === "profile") showLines();
  }

  function close(): void {
    slice.set({ isClosed: true });
    overlay.hide("profile");
  }

  function reopen(): void {
    slice.set({ isClosed: false });
    showLines();
  }

  async function count({ params, result }: Run, signal: AbortSignal): Promise<Counts[]> {
    const document = { ...params.document, ...result.setup };
    const late = new AbortController();
    signal.addEventListener("abort", () => setTimeout(() => late.abort(), COUNT_GRACE_MS));
    const answer = await connection
      .call("count", { ...params, document }, { signal: late.signal })
      .catch(() => undefined);
    // A header on disk may have changed since.
    return answer?.buildId === result.build.buildId ? answer.launches : [];
  }

  async function countCompanions(): Promise<void> {
    const { signal, ifNewest } = nextCounting();
    const { shown, running } = runs.get();
    if (!shown?.profile || running) return;
    for (const run of companionsOf(shown, runs.get())) {
      if (run.profile || slice.get().counted.has(run) || !isQuick(run) || signal.aborted) continue;
      const counts = isSameWork(run, shown) ? shown.profile.launches : await count(run, signal);
      const kept = [...slice.get().counted].filter(
        ([old]) => old === runs.get().pinned || runs.get().history.includes(old),
      );
      ifNewest(() => slice.set({ counted: new Map([...kept, [run, counts]]) }))();
    }
  }

  async function tryLarger({ defines, global }: Larger): Promise<void> {
    if (defines) drafts.edit(withDefines(drafts.document(), defines));
    if (global) {
      const verdict = builds.verdict() ?? (await builds.build());
      if (!verdict?.ok) throw badInput("The source does not build as it is now, so the size was not changed.");
      new SetupEditor(drafts, verdict.kernels).setLaunch(0, { global });
    }
    await runs.run(false, {});
  }

  runs.subscribe(({ shown, pinned, running }, before) => {
    if (shown !== before.shown) {
      const times = shown?.profile?.launches.map(stepMs) ?? [];
      slice.set({ launch: Math.max(0, times.indexOf(Math.max(...times))), isClosed: false });
      showLines();
    }
    if (shown !== before.shown || pinned !== before.pinned || !running !== !before.running) void countCompanions();
  });

  return {
    ...slice,
    start: (remeasure?: boolean) => runs.run(false, { remeasure }),
    choose,
    close,
    reopen,
    showLines,
    tryLarger,
  };
}
