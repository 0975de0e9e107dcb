import type { Diagnostic } from "@clplay/protocol";
import { clip, MAX_DIAGNOSTICS } from "../limits.ts";
import { Locator } from "../places/locator.ts";
import type { Sources } from "../places/sources.ts";
import { checkOf, describeFault, FATAL, isDoubtful } from "./faults.ts";
import { addLine, type Party, type Report } from "./report.ts";

const MAX_LINE_LENGTH = 8192;
/** Each may take an error and a note, and two notes may close the list. */
const MAX_FAULTS = MAX_DIAGNOSTICS / 2 - 2;
const SUPPRESSING = /^Oclgrind: (\d{1,20}) errors generated - suppressing further errors/;

const keyOf = (party?: Party) => (party?.place ? `${party.place.line}:${party.place.column}:${party.place.name}` : "");

/** Other text can reach standard error, and it names no kernel. */
const isFault = ({ kernel, title }: Report) => kernel !== undefined || title.startsWith(FATAL);

/** The two sides of a race come in either order, and are the same race. */
function foldingKey(report: Report): string {
  const places = report.parties.map(keyOf).sort();
  return [describeFault(report).kind, ...places, places.some(Boolean) ? "" : report.kernel].join("\n");
}

/** Reads the standard error of a run on Oclgrind as it arrives. Its memory does not grow with the text. */
export class OclgrindReports {
  readonly #locator: Locator;
  readonly #faults = new Map<string, { report: Report; count: number }>();
  #unfinishedLine = "";
  #open?: Report;
  #unlisted = 0;
  #suppressedAfter?: string;

  constructor(sources: Sources) {
    // Unlike Oclgrind's build log, its debugging information follows `#line`.
    this.#locator = new Locator(sources, true);
  }

  push(text: string): void {
    for (const [index, part] of text.split("\n").entries()) {
      if (index > 0) {
        this.#read(this.#unfinishedLine.trimEnd());
        this.#unfinishedLine = "";
      }
      this.#unfinishedLine += part.slice(0, MAX_LINE_LENGTH - this.#unfinishedLine.length);
    }
  }

  /** The faults so far, in the order of their first reports. More text may follow. */
  diagnostics(): Diagnostic[] {
    const { faults, unlisted } = this.#soFar();
    const diagnostics = faults.flatMap(({ report, count }) => this.#describe(report, count));
    if (unlisted > 0) diagnostics.push({ severity: "note", message: `${unlisted} more reports are not listed` });
    if (this.#suppressedAfter) {
      const message = `Oclgrind stopped reporting after ${this.#suppressedAfter} faults, so there may be more`;
      diagnostics.push({ severity: "note", message });
    }
    return diagnostics;
  }

  /** The checks that have reports, and whether Oclgrind went on to the end. */
  summary() {
    const { faults, unlisted, isMasked } = this.#soFar();
    const reports = faults.map(({ report }) => report);
    const checksOf = (some: Report[]) => new Set(some.map(checkOf));
    const gaveUp = reports.some(({ title }) => title.startsWith(FATAL));
    return {
      failed: checksOf(reports.filter((report) => !isDoubtful(report))),
      doubted: checksOf(reports.filter(isDoubtful)),
      gaveUp,
      isWhole: !gaveUp && !isMasked && unlisted === 0 && !this.#suppressedAfter,
    };
  }

  #soFar() {
    // Nothing marks the end of a report, so the last one is counted without being closed.
    const folded = new Map(this.#faults);
    const unlisted = this.#unlisted + (this.#open && !fold(this.#open, folded) ? 1 : 0);
    const all = [...folded.values()];
    // What a bad read gives counts as uninitialised, and would be reported again at each use.
    const misreading = all.flatMap(({ report }) => (report.title.startsWith("Invalid read") ? [report.kernel] : []));
    const faults = all.filter(
      ({ report }) => checkOf(report) !== "uninitialised" || !misreading.includes(report.kernel),
    );
    return { faults, unlisted, isMasked: faults.length < all.length };
  }

  #read(line: string): void {
    const open = this.#open;
    if (line === "") return;
    if (line.startsWith("\t")) {
      if (open) addLine(open, line);
    } else if (open?.title.startsWith(FATAL) && open.detail === undefined) {
      open.detail = line;
    } else {
      if (open && !fold(open, this.#faults)) this.#unlisted++;
      this.#suppressedAfter ??= SUPPRESSING.exec(line)?.[1];
      this.#open = { title: line, parties: [{}] };
    }
  }

  #describe(report: Report, count: number): Diagnostic[] {
    const { message, note } = describeFault(report);
    const [first, second] = report.parties.map((party) => party?.place && this.#locator.locate(party.place));
    // An asynchronous copy in a race has no place, and the optimiser loses the place of code that it merges.
    const place = first ?? second;
    const text = place || !report.kernel ? message : `${message}, in kernel ${report.kernel}`;
    const severity = isDoubtful(report) ? "warning" : "error";
    const error: Diagnostic = { severity, message: clip(text), ...place, ...(count > 1 && { count }) };
    const elsewhere = first && second && keyOf(report.parties[0]) !== keyOf(report.parties[1]);
    return note && elsewhere ? [error, { severity: "note", message: clip(note), ...second }] : [error];
  }
}

/** Counts a report among its likes. Returns false if it is a new fault for which there is no room. */
function fold(report: Report, faults: Map<string, { report: Report; count: number }>): boolean {
  if (!isFault(report)) return true;
  const key = foldingKey(report);
  const known = faults.get(key);
  if (!known && faults.size >= MAX_FAULTS) return false;
  faults.set(key, { report: known?.report ?? report, count: (known?.count ?? 0) + 1 });
  return true;
}
