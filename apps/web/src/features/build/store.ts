import { type Diagnostic, isErrorOf, type Kernel, messageOf, type ResultOf } from "@clplay/protocol";
import { create } from "zustand";
import { call, isConnected } from "@/agent/connection.ts";
import { cancellable } from "@/agent/jobs.ts";
import { selectedDevice } from "../devices/store.ts";
import { consentTo } from "../share/consent.tsx";
import { prefer, usePreferences } from "../shell/preferences.ts";
import { currentWork, mayBuild, useWork } from "../work/store.ts";
import { buildParams, useRevision } from "./input.ts";

export type Verdict = ResultOf<"build">;

/** The newest build that was asked for. */
export type Attempt = { revision: number } & (
  | { state: "building" }
  | { state: "done"; verdict: Verdict; binaryBytes?: number }
  | { state: "ended"; reason: string }
);

interface BuildState {
  attempt?: Attempt;
  /** The latest log and diagnostics stay until newer ones come, so that nothing flickers while the user types. */
  log: string;
  /** Those of the last build that succeeded. */
  kernels: Kernel[];
  problems: { revision: number; diagnostics: Diagnostic[]; isProvisional: boolean };
}

const blank = (): BuildState => ({
  attempt: undefined,
  log: "",
  kernels: [],
  problems: { revision: -1, diagnostics: [], isProvisional: false },
});

export const useBuild = create<BuildState>(blank);

const verdictOf = ({ attempt }: BuildState, revision: number) =>
  attempt?.state === "done" && attempt.revision === revision ? attempt.verdict : undefined;

/** The driver's word on the present text, if it has given one. */
export const currentVerdict = () => verdictOf(useBuild.getState(), useRevision.getState());

export function useVerdict(): Verdict | undefined {
  const revision = useRevision();
  return useBuild((state) => verdictOf(state, revision));
}

let newest = 0;

export function forgetBuilds(): void {
  newest++;
  useBuild.setState(blank());
}

export const mayCompile = () =>
  useWork.getState().isLoaded && isConnected() && mayBuild(currentWork()) && selectedDevice() !== undefined;

/** The agent lets the newest build win, so older ones are not cancelled here; their answers are dropped. */
export async function build(): Promise<Verdict | undefined> {
  const revision = useRevision.getState();
  const own = ++newest;
  const show = (state: Partial<BuildState>) => own === newest && useBuild.setState(state);
  let log = "";
  const onLog = ({ text }: { text: string }) => {
    log += text;
    show({ log });
  };
  show({ attempt: { revision, state: "building" } });
  try {
    const verdict = await cancellable((signal) =>
      call("build", { ...buildParams(), lane: "editor" }, { signal, on: { log: onLog } }),
    );
    const problems = revision === useRevision.getState() && {
      problems: { revision, diagnostics: verdict.diagnostics, isProvisional: false },
    };
    show({
      attempt: { revision, state: "done", verdict },
      log: verdict.log,
      ...problems,
      ...(verdict.ok && { kernels: verdict.kernels }),
    });
    return verdict;
  } catch (error) {
    show({
      attempt: { revision, state: "ended", reason: isErrorOf(error, "cancelled") ? "Cancelled." : messageOf(error) },
      log,
    });
    return undefined;
  }
}

/** For the Build button, which also asks for the binary. */
export async function buildNow(): Promise<void> {
  if (!(await consentTo("build"))) return;
  if (usePreferences.getState().buildTab === "Options") prefer({ buildTab: "Build" });
  const verdict = await build();
  if (!verdict?.ok) return;
  const { bytes } = await cancellable((signal) => call("binary", { buildId: verdict.buildId }, { signal }));
  const { attempt } = useBuild.getState();
  if (attempt?.state === "done" && attempt.verdict === verdict)
    useBuild.setState({ attempt: { ...attempt, binaryBytes: bytes.length } });
}
