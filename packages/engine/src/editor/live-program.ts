import { availableParallelism } from "node:os";
import { type Diagnostic, isErrorOf, messageOf, reasonOf } from "@clplay/protocol";
import { type Answer, liveCompilers, replaces } from "@clplay/source/live";
import type { BuildService } from "../build/service.ts";
import type { Target } from "../drivers/catalog.ts";
import type { LanguageService } from "../language/service.ts";
import type { Lanes } from "../scheduling/lanes.ts";
import { type Problem, problemsOf } from "./problems.ts";
import type { EditorProgram } from "./program.ts";

export interface Tools {
  builds: BuildService;
  lanes: Lanes;
  language: LanguageService;
  targetOf(program: EditorProgram): Promise<Target>;
  timeoutSeconds(): number | undefined;
  /** Says something to the user that belongs to no line. */
  tell(message: string): void;
}

/** Keeps both compilers' word on one program up to date. */
export class LiveProgram {
  problems: Problem[] = [];
  /** The open files that are read as a part of it. */
  homes: string[] = [];
  /** The files that it was last seen to read. */
  files: ReadonlyMap<string, string>;
  private revision = 0;
  private shown?: Answer;
  private isInFront = true;
  private readonly closed = new AbortController();
  private readonly compilers = liveCompilers({
    isWanted: () => !this.closed.signal.aborted,
    // Of the programs that share a header, the others wait for a pause.
    isLarge: () => !this.isInFront,
    hasCoreToSpare: availableParallelism() > 1,
    askClangd: () => this.askClangd(),
    askDriver: () => this.askDriver(),
    onClangdFailure: (reason) => reason && this.tools.tell(reason),
  });

  constructor(
    public program: EditorProgram,
    private readonly tools: Tools,
    private readonly onProblems: () => void,
  ) {
    this.files = program.survey.files;
  }

  compile(program: EditorProgram, isInFront = true): void {
    Object.assign(this, { program, isInFront });
    this.revision++;
    this.compilers.edited();
  }

  close(): void {
    this.revision++;
    this.closed.abort();
  }

  private offer(revision: number, diagnostics: Diagnostic[], isProvisional: boolean, source: string): void {
    const answer = { revision, diagnostics, isProvisional };
    if (!replaces(answer, this.shown, this.revision)) return;
    this.shown = answer;
    this.problems = problemsOf(this.program, answer, source, this.homes, this.files);
    this.onProblems();
  }

  private async askClangd(): Promise<void> {
    const { revision, program, tools } = this;
    const { device } = await tools.targetOf(program);
    const asked = { project: program.project, device: device.id };
    try {
      const { diagnostics } = await tools.language.analyze(asked, this.closed.signal, program.origin.path);
      this.offer(revision, diagnostics, true, "clangd");
    } catch (error) {
      if (reasonOf(error) === "missingTool") tools.tell(messageOf(error));
      if (!this.closed.signal.aborted) throw error;
    }
  }

  private async askDriver() {
    const { revision, program, tools } = this;
    try {
      const target = await tools.targetOf(program);
      const lane = tools.lanes.laneFor(target.device.id, program.origin.path);
      const options = { lane, signal: this.closed.signal, timeoutSeconds: tools.timeoutSeconds() };
      const { result } = await tools.builds.build(program.project, target, options);
      this.offer(revision, result.diagnostics, false, target.device.platform);
      return result;
    } catch (error) {
      if (!isErrorOf(error, "stale"))
        this.offer(revision, [{ severity: "error", message: messageOf(error) }], false, "clplay");
      return undefined;
    }
  }
}
