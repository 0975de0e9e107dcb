import { type BuildResult, type Diagnostic, isErrorOf, messageOf, reasonOf } from "@clplay/protocol";

/** One compiler's diagnostics for one revision of a program. clangd's are provisional. */
export interface Answer {
  revision: number;
  diagnostics: Diagnostic[];
  isProvisional: boolean;
}

/** Only an answer about the present text is shown. The driver's replaces clangd's, and never the reverse. */
export const replaces = (answer: Answer, shown: Answer | undefined, present: number) =>
  answer.revision === present && (!answer.isProvisional || shown?.revision !== present || shown.isProvisional);

/** Longer than the gap between two keys of a word. */
const PAUSE_MS = 150;
/** A build that takes longer can spare the moment that clangd needs, and would slow it down. */
const QUICK_BUILD_MS = 150;
/** One that takes longer still is seldom done before the next key, and only takes the cores from clangd and the editor. */
const SLOW_BUILD_MS = 400;

export interface Compilers {
  /** Whether the present text may be compiled unasked. */
  isWanted(): boolean;
  /** Whether sending it takes long enough to be felt. */
  isLarge(): boolean;
  /** With no browser beside them, the driver need not wait for clangd, nor for a pause unless it is still at work. */
  hasCoreToSpare?: boolean;
  askClangd(): Promise<void>;
  /** Never rejects. Resolves with nothing where no build was needed, or none came of it. */
  askDriver(): Promise<Pick<BuildResult, "buildMs" | "cached"> | undefined>;
  /** Tells why clangd crashed or gave up, and is called with nothing once that is over. */
  onClangdFailure(reason?: string): void;
}

/** Decides when each compiler is asked while a user types: at once where that is cheap, and at the latest in a pause. */
export function liveCompilers({ isWanted, isLarge, hasCoreToSpare, askClangd, askDriver, onClangdFailure }: Compilers) {
  let hasClangd = true;
  let failure: string | undefined;
  let lastBuildMs = 0;
  let building = 0;
  let timer: ReturnType<typeof setTimeout> | undefined;

  function tell(reason?: string): void {
    if (reason !== failure) onClangdFailure(reason);
    failure = reason;
  }

  async function analyze(): Promise<void> {
    if (!hasClangd) return;
    try {
      await askClangd();
      tell();
    } catch (error) {
      if (reasonOf(error) === "missingTool") hasClangd = false;
      // A request that is refused is refused for the driver too, whose answer says why.
      if (!hasClangd || isErrorOf(error, "invalidParams", "limit", "notFound")) tell();
      else if (!isErrorOf(error, "cancelled", "stale", "disconnected")) tell(messageOf(error));
    }
  }

  function edited(): void {
    clearTimeout(timer);
    timer = undefined;
    if (!isWanted()) return;
    const isHeavy = isLarge();
    async function build() {
      if (timer !== pause || !isWanted()) return;
      timer = undefined;
      if (isHeavy) analyze();
      building++;
      const built = await askDriver();
      building--;
      if (built && !built.cached) lastBuildMs = built.buildMs;
    }
    const pause = setTimeout(build, PAUSE_MS);
    timer = pause;
    if (isHeavy) return;
    const analysis = analyze();
    if (lastBuildMs < QUICK_BUILD_MS || (hasCoreToSpare && building === 0)) build();
    else if (lastBuildMs < SLOW_BUILD_MS) analysis.then(build);
  }

  return {
    edited,
    /** For another program, of which the last one's build time and failure say nothing. */
    forget(): void {
      lastBuildMs = 0;
      tell();
    },
    /** For a new start of the compilers, before which clangd may have been installed. */
    restart(): void {
      hasClangd = true;
      edited();
    },
  };
}
