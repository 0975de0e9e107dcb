import type { Kernel, ResultOf } from "@clplay/protocol";
import { type Answer, replaces } from "@clplay/source/live";
import type { Connection } from "./connection.ts";
import type { Drafts } from "./drafts/current.ts";
import { type Jobs, whyEnded } from "./jobs.ts";
import { newestOnly } from "./newest.ts";
import type { Preferences } from "./preferences.ts";
import type { Program } from "./program.ts";
import { createSlice } from "./slice.ts";

export type BuildVerdict = ResultOf<"build">;

/** The newest build that was asked for. */
export type Attempt = { revision: number } & (
  | { state: "building" }
  | { state: "done"; verdict: BuildVerdict; binaryBytes?: number }
  | { state: "ended"; reason: string }
);

interface BuildState {
  attempt?: Attempt;
  /** The latest log and diagnostics stay until newer ones come, so that nothing flickers while the user types. */
  log: string;
  /** Those of the last build that succeeded. */
  kernels: Kernel[];
  /** The files that the last build did not use, and its main file. */
  unused?: { main: string; names: Set<string> };
  problems: Answer;
  /** Why clangd gave no answer the last time that it was asked. */
  clangdFailure?: string;
}

const blank = (): BuildState => ({
  attempt: undefined,
  clangdFailure: undefined,
  unused: undefined,
  log: "",
  kernels: [],
  problems: { revision: -1, diagnostics: [], isProvisional: false },
});

interface Needs {
  connection: Connection;
  jobs: Jobs;
  preferences: Preferences;
  drafts: Drafts;
  program: Program;
}

export type Builds = ReturnType<typeof createBuilds>;

export function createBuilds({ connection, jobs, preferences, drafts, program }: Needs) {
  const slice = createSlice(blank());
  const nextBuild = newestOnly();

  /** The driver's word on the present text, if it has given one. */
  function verdict(): BuildVerdict | undefined {
    const { attempt } = slice.get();
    return attempt?.state === "done" && attempt.revision === program.revision() ? attempt.verdict : undefined;
  }

  /** What the shown problems are about. While an answer is on its way the last one stands, or a mark would blink at every key. */
  function age(): "none" | "present" | "earlier" {
    const { problems, attempt } = slice.get();
    if (problems.revision < 0) return "none";
    const isAsked = attempt?.revision === program.revision();
    const isComing = isAsked ? attempt.state === "building" : program.mayCompile() && preferences.get().buildsAsYouType;
    return problems.revision === program.revision() || isComing ? "present" : "earlier";
  }

  /** Either compiler's diagnostics, unless better ones are shown. */
  function offer(problems: Answer): void {
    if (replaces(problems, slice.get().problems, program.revision())) slice.set({ problems });
  }

  /** The agent lets the newest build win, so older ones are not cancelled here; their answers are dropped. */
  async function build(): Promise<BuildVerdict | undefined> {
    const revision = program.revision();
    const { ifNewest } = nextBuild();
    const show = ifNewest((state: Partial<BuildState>) => slice.set(state));
    let log = "";
    const onLog = ({ text }: { text: string }) => {
      log += text;
      show({ log });
    };
    show({ attempt: { revision, state: "building" } });
    try {
      const verdict = await jobs.cancellable((signal) =>
        connection.call("build", { ...program.buildParams(), lane: "editor" }, { signal, on: { log: onLog } }),
      );
      ifNewest(offer)({ revision, diagnostics: verdict.diagnostics, isProvisional: false });
      show({
        attempt: { revision, state: "done", verdict },
        log: verdict.log,
        unused: { main: verdict.file, names: new Set(verdict.unused) },
        ...(verdict.ok && { kernels: verdict.kernels }),
      });
      return verdict;
    } catch (error) {
      show({
        attempt: { revision, state: "ended", reason: whyEnded(error) },
        log,
      });
      return undefined;
    }
  }

  /** For the Build button, which also asks for the binary. */
  async function buildNow(): Promise<void> {
    if (!(await program.consentTo("build"))) return;
    if (preferences.get().buildTab === "Options") preferences.set({ buildTab: "Build" });
    const verdict = await build();
    if (!verdict?.ok) return;
    const { bytes } = await jobs.cancellable((signal) =>
      connection.call("binary", { buildId: verdict.buildId, brief: true }, { signal }),
    );
    const { attempt } = slice.get();
    if (attempt?.state === "done" && attempt.verdict === verdict)
      slice.set({ attempt: { ...attempt, binaryBytes: bytes.length } });
  }

  drafts.onSwitch(() => {
    nextBuild();
    slice.set(blank());
  });

  return { ...slice, verdict, age, offer, build, buildNow };
}
