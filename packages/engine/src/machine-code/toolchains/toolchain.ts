import type { ProgramJob } from "@clplay/jobs/program";
import type { ToolRunner } from "../run-tool.ts";
import type { CodeTools } from "../tools.ts";
import type { Compilation } from "../view.ts";

/** How one family of targets is compiled for with no device. */
export interface Toolchain {
  /** What to install before this model can be compiled for. */
  lack(tools: CodeTools, model: string): string | undefined;
  /** With line tables. */
  compile(tools: ToolRunner, program: ProgramJob, model: string): Promise<Compilation>;
  /** With the user's options alone. */
  binary(tools: ToolRunner, program: ProgramJob, model: string): Promise<Uint8Array>;
}
