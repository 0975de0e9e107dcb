import type { Diagnostic } from "@clplay/protocol";
import { OclgrindReports } from "@clplay/source/diagnostics";
import type { PreparedProgram } from "../build/prepared-program.ts";

const REPORT_MS = 300;

/** Turns what Oclgrind prints into diagnostics, and tells of them as they come, since a check may never be finished. */
export class Findings {
  private readonly reports;
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly program: PreparedProgram,
    private readonly listener?: (event: { diagnostics: Diagnostic[] }) => void,
  ) {
    this.reports = new OclgrindReports(program.sources);
  }

  readonly add = (text: string): void => {
    this.reports.push(text);
    this.timer ??= setTimeout(() => this.listener?.({ diagnostics: this.collect() }), REPORT_MS);
  };

  summary() {
    return this.reports.summary();
  }

  collect(): Diagnostic[] {
    clearTimeout(this.timer);
    this.timer = undefined;
    return this.reports.diagnostics().map((diagnostic) => this.program.toUserPlace?.(diagnostic) ?? diagnostic);
  }
}
