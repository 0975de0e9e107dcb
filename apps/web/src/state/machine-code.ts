import {
  type ClDocument,
  type CodeLaunch,
  compileOnlyName,
  type Diagnostic,
  isErrorOf,
  type MachineCode,
  messageOf,
  type ParamsOf,
  type ResultOf,
} from "@clplay/protocol";
import type { Builds } from "./builds.ts";
import type { Connection } from "./connection.ts";
import type { Devices } from "./devices.ts";
import type { Drafts } from "./drafts/current.ts";
import { newestOnly } from "./newest.ts";
import type { Preferences } from "./preferences.ts";
import type { Program } from "./program.ts";
import type { Runs } from "./runs.ts";
import { createSlice } from "./slice.ts";

type Baseline = NonNullable<ParamsOf<"asm">["against"]>;
export type Against = "nothing" | "build" | "run";

interface Choices {
  kernel?: string;
  language?: string;
  showsBytes: boolean;
  showsDirectives: boolean;
  against: Against;
  pinnedBuild?: Baseline;
}

interface MachineCodeState extends Choices {
  /** The latest code stays until newer code comes, so that nothing flickers while the user types. */
  shown?: { revision: number; code: MachineCode; kernelNames?: string[] };
  languages: string[];
  isAsking: boolean;
  /** Why the present text has no code. */
  failure?: string;
  /** Those that a driver's build does not tell of. */
  spills?: { revision: number; diagnostics: Diagnostic[] };
}

const blank = (): MachineCodeState => ({
  kernel: undefined,
  language: undefined,
  showsBytes: false,
  showsDirectives: false,
  against: "nothing",
  pinnedBuild: undefined,
  shown: undefined,
  languages: [],
  isAsking: false,
  failure: undefined,
  spills: undefined,
});

const sizesOf = (launches: ClDocument["launches"] = []): CodeLaunch[] =>
  launches.map(({ kernel, global, local, offset }) => ({ kernel, global, local, offset }));

interface Needs {
  connection: Connection;
  preferences: Preferences;
  drafts: Drafts;
  devices: Devices;
  program: Program;
  builds: Builds;
  runs: Runs;
}

export type MachineCodeSlice = ReturnType<typeof createMachineCode>;

/** One kernel's machine code. It is asked for along with each build, and so keeps to the same pace and consent. */
export function createMachineCode({ connection, preferences, drafts, devices, program, builds, runs }: Needs) {
  const slice = createSlice(blank());
  const nextQuestion = newestOnly();
  let asked: unknown[] = [];

  const isOpen = () => preferences.get().buildTab === "Binary" && !slice.get().showsBytes;

  function baseline(launches: CodeLaunch[]): Baseline | undefined {
    const { against, pinnedBuild } = slice.get();
    const { pinned } = runs.get();
    if (against === "build") return pinnedBuild && { ...pinnedBuild, launches };
    if (against !== "run" || !pinned) return undefined;
    const { device, build, setup } = pinned.result;
    const params = program.buildParams(undefined, pinned.document);
    return { ...params, device, buildId: build.buildId, launches: sizesOf(setup?.launches) };
  }

  async function ask(params: ParamsOf<"asm">): Promise<ResultOf<"asm">> {
    try {
      return await connection.call("asm", params);
    } catch (error) {
      // The kernel has been renamed or removed.
      if (!params.kernel || !isErrorOf(error, "notFound") || error.reason) throw error;
      return connection.call("asm", { ...params, kernel: "" });
    }
  }

  /** The agent lets the newest question win. Cancelling one here would cost the driver its warm worker. */
  async function show(kernel: string, launches: CodeLaunch[]): Promise<void> {
    const { language = "", showsDirectives: directives } = slice.get();
    const revision = program.revision();
    const params = { ...program.buildParams(), kernel, language, directives, launches, against: baseline(launches) };
    const set = nextQuestion().ifNewest((state: Partial<MachineCodeState>) => slice.set({ isAsking: false, ...state }));
    set({ isAsking: true });
    try {
      const { results, languages, kernelNames, diagnostics, spills } = await ask(params);
      const [code] = results;
      const isTold = compileOnlyName(params.device) !== undefined;
      set({
        ...(code && { shown: { revision, code, kernelNames } }),
        ...(languages.length > 0 && { languages }),
        failure: code ? undefined : diagnostics.find(({ severity }) => severity === "error")?.message,
        spills: isTold ? undefined : { revision, diagnostics: spills },
      });
    } catch (error) {
      set(isErrorOf(error, "stale", "disconnected") ? {} : { failure: messageOf(error) });
    }
  }

  function follow(): void {
    const revision = program.revision();
    const hasSpills = builds.verdict()?.kernels.some(({ spillStoreBytes }) => spillStoreBytes);
    if (builds.get().attempt?.revision !== revision || !program.mayCompile() || !(isOpen() || hasSpills)) return;
    const { kernel, language, showsDirectives, against, pinnedBuild } = slice.get();
    const { shown, pinned } = runs.get();
    const launches = sizesOf(shown?.result.setup?.launches ?? drafts.document().launches);
    const wanted = kernel ?? launches[0]?.kernel ?? "";
    const held = against === "run" ? pinned : against === "build" && pinnedBuild;
    const question = [revision, wanted, language, showsDirectives, held, JSON.stringify(launches)];
    if (question.every((part, at) => part === asked[at])) return;
    asked = question;
    void show(wanted, launches);
  }

  function choose(choices: Partial<Choices>): void {
    slice.set(choices);
    follow();
  }

  const pinBuild = () =>
    choose({ against: "build", pinnedBuild: { ...program.buildParams(), buildId: builds.verdict()?.buildId } });

  function forget(state: Partial<MachineCodeState>): void {
    nextQuestion();
    asked = [];
    slice.set({ ...state, isAsking: false });
  }

  // Another device has other languages, and the last one's code must not pass for its own.
  let last: unknown[] = [];
  program.subscribe(() => {
    const now = [devices.selected()?.id, drafts.document().main];
    if (now.some((part, at) => part !== last[at]))
      forget({ language: undefined, languages: [], shown: undefined, failure: undefined });
    last = now;
  });
  drafts.onSwitch(() => forget(blank()));
  connection.onOpen(() => forget({}));
  for (const source of [builds, preferences, runs]) source.subscribe(follow);

  return { ...slice, choose, pinBuild };
}

/** The source line that the pointer or the cursor is at, in the source or in its code. */
export const createLitLine = () =>
  createSlice<{ place?: { file: string; line: number }; from?: "source" | "code" }>({});
