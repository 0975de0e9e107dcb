import type { LoggedPlace } from "../places/locator.ts";
import type { Entry } from "./entry.ts";

// A file's name can hold any character, colons too. So these patterns find what follows the name, and have no part
// that can run along the line from more than one start.
const CLANG = /:(\d{1,10})(?::(\d{1,10}))?: (fatal error|error|warning|note|remark): /;
const AMD_LEGACY = /", line (\d{1,10}): (catastrophic error|internal error|error|warning|remark)(?: #[\w-]{1,9})?: ?/;
const POCL_PLACE = /:(\d{1,10}):(\d{1,10})(: | <Spelling=)/;
const SEVERITY_FIRST = /^(?:\(\): |[\w.-]{1,40}: )??(fatal error|internal error|error|warning|note|remark) ?: ?/i;
const PTXAS = /^ptxas (?:[^;]{0,300}, line (\d{1,10}); )?(fatal|error|warning) {0,9}: /;
const INCLUDED_FROM = /^(?:In file included from| {17}from) /;
const REFUSED_OPTIONS =
  /^(Invalid build option|Unrecognized build options|Error in processing command line|Build option -cl-std|Couldn't create Clang invocation)/;

const severityOf = (word = ""): Entry["severity"] =>
  (["warning", "note", "remark"] as const).find((severity) => severity === word.toLowerCase()) ?? "error";

const after = (match: RegExpExecArray) => match.input.slice(match.index + match[0].length);

const placeBefore = (match: RegExpExecArray): LoggedPlace => ({
  name: match.input.slice(0, match.index),
  line: Number(match[1]),
  column: Number(match[2] ?? 0),
});

/** `FILE:2:19: error: TEXT` */
function clang(line: string): Entry | undefined {
  const match = CLANG.exec(line);
  return match ? { severity: severityOf(match[3]), message: after(match), place: placeBefore(match) } : undefined;
}

/** `"FILE", line 2: error: TEXT` */
function amdLegacy(line: string): Entry | undefined {
  const match = line.startsWith('"') && AMD_LEGACY.exec(line);
  if (!match) return undefined;
  const place = { name: line.slice(1, match.index), line: Number(match[1]), column: 0 };
  return { severity: severityOf(match[2]), message: after(match), place, wraps: true };
}

/** PoCL's `error: FILE:2:19 <Spelling=FILE:1:11>: TEXT`, and every tool's `error: TEXT`. */
function severityFirst(line: string): Entry | undefined {
  const start = SEVERITY_FIRST.exec(line);
  if (!start) return undefined;
  const severity = severityOf(start[1]);
  const match = POCL_PLACE.exec(after(start));
  if (!match) return { severity, message: after(start) };
  const spelling = match[3] !== ": " && /:(\d{1,10}):(\d{1,10})>: /.exec(after(match));
  const entry = { severity, message: after(spelling || match), place: placeBefore(match) };
  return spelling ? { ...entry, spelling: placeBefore(spelling) } : entry;
}

/** `ptxas error   : TEXT`. A line number here is the generated code's. */
function ptxas(line: string): Entry | undefined {
  const match = PTXAS.exec(line);
  if (!match) return undefined;
  return {
    severity: severityOf(match[2]),
    message: `ptxas: ${after(match)}${match[1] ? ` (PTX line ${match[1]})` : ""}`,
  };
}

const refusedOptions = (line: string): Entry | undefined =>
  REFUSED_OPTIONS.test(line) ? { severity: "error", message: line } : undefined;

export const readEntry = (line: string) =>
  ptxas(line) ?? refusedOptions(line) ?? severityFirst(line) ?? amdLegacy(line) ?? clang(line);

export function readInclude(line: string): LoggedPlace | undefined {
  const start = INCLUDED_FROM.exec(line);
  const match = start && /:(\d{1,10})[:,]$/.exec(after(start));
  return match ? placeBefore(match) : undefined;
}
