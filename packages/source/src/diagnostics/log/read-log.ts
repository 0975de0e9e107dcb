import type { LoggedPlace } from "../places/locator.ts";
import { splitLines } from "../places/source-text.ts";
import type { Entry } from "./entry.ts";
import { readEntry, readInclude } from "./line-forms.ts";
import { readLinkErrors } from "./link-errors.ts";

/** An error or a warning, with the notes that follow it. */
export type Group = { entry: Entry; notes: Entry[] };

const CARET = /^[ \t~]*(\^~*)(?: [ ~]*)?$/;
/** Clang 17 and later put `  12 | ` before the source, and `     | ` before what they draw under it. */
const GUTTER = /^(?: {0,9}(\d{1,10})| {1,10}) \|(?: |$)/;
/** NVIDIA says this of nearly every kernel. */
const NOISE = /is a kernel, so overriding noinline attribute/;
/** Errors that only say that there were errors. */
const SUMMARY =
  /^(ptxas: Ptx assembly aborted|backend compiler failed|Compiler frontend failed|Failed to compile|Creating the executable|Compilation from LLVMIR)/;
/** Lines that report progress, or an outcome that the status gives more reliably. */
const PROGRESS =
  /^(Compilation|Linking|Device build|Build) (started|done|failed)|^Options used by|^Done\.|^ptxas |^Kernel .{1,300} vectorized|failed to build the program$|succe(ss|eded)/i;

/** Sorts a build log into messages, and the lines that are in no known form. */
export function readLog(log: string): { groups: Group[]; unread: string[] } {
  const lines = splitLines(log);
  const entries: Entry[] = [];
  const unread: string[] = [];
  let includes: LoggedPlace[] = [];
  let last: Entry | undefined;

  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] ?? "";
    const gutter = GUTTER.exec(line);
    const next = lines[index + 1] ?? "";
    // Any text can be a source line, so an echo is known by its gutter or by the caret under it.
    const caret = CARET.exec(gutter ? next.replace(GUTTER, "") : next);
    if (caret && !CARET.test(lines[index + 2] ?? "")) {
      if (last) Object.assign(last, { echo: line.replace(GUTTER, ""), width: caret[1]?.length, wraps: false });
      index++;
      continue;
    }
    if (gutter) continue;
    const include = readInclude(line);
    if (include) {
      includes.push(include);
    } else if (/^\s/.test(line)) {
      if (last?.wraps) last.message += `${last.message === "" ? "" : " "}${line.trim()}`;
    } else {
      const linkErrors = readLinkErrors(line);
      for (const entry of linkErrors) entries.push(entry);
      last = linkErrors.length > 0 ? undefined : readEntry(line);
      if (last) entries.push(Object.assign(last, { includes }));
      else if (linkErrors.length === 0 && line !== "" && !PROGRESS.test(line)) unread.push(line);
      includes = [];
    }
  }
  return { groups: withoutNoise(group(entries)), unread };
}

function group(entries: Entry[]): Group[] {
  const groups: Group[] = [];
  for (const entry of entries) {
    const open = entry.severity === "note" ? groups.at(-1) : undefined;
    if (open) open.notes.push(entry);
    else groups.push({ entry, notes: [] });
  }
  return groups;
}

function withoutNoise(groups: Group[]): Group[] {
  const hasCause = groups.some(({ entry }) => entry.severity === "error" && !SUMMARY.test(entry.message));
  return groups.filter(({ entry: { severity, message, place } }) => {
    if (severity === "remark") return false;
    return place !== undefined || !(NOISE.test(message) || (hasCause && SUMMARY.test(message)));
  });
}
