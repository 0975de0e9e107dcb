import type { Diagnostic } from "@clplay/protocol";
import { addHints } from "@clplay/source/diagnostics";
import { directivesIn } from "@clplay/source/lexer";
import type { Location, Diagnostic as LspDiagnostic } from "vscode-languageserver-types";
import type { Clangd } from "./clangd.ts";
import { driverMayAccept } from "./vendors.ts";
import type { View } from "./view.ts";

const MAX_DIAGNOSTICS = 1000;
const MAX_NOTES = 20;
const IN_HEADER = /^In included file: /;
/** About clangd's own command line, or its own advice. */
const NOT_ABOUT_THE_SOURCE = /^(drv_|fe_|fatal_too_many_errors|unused-includes|missing-includes)/;
/** A compiler stops here, while clangd goes on to miss all that the header declares. */
const FATAL = /^(pp_file_not_found|cannot_open_file|pp_error_opening_file|pp_include_too_deep)$/;

/** Undoes clangd's capital letter, but not that of a name such as OpenCL, nor the user's own in an `#error`. */
function asClangSaysIt(message: string, line: string): string {
  const text = message.replace(IN_HEADER, "").replace(/ \(fix(es)? available\)$/, "");
  const [directive] = directivesIn(line);
  const isOwn = directive?.name === "error" || directive?.name === "warning";
  const own = isOwn ? directive.operands[0]?.text.slice(0, text.length) : undefined;
  if (own?.toLowerCase() === text.toLowerCase()) return own;
  return text.replace(/^[A-Z](?=[a-z]*(?![\w+]))/, (letter) => letter.toLowerCase());
}

/** What clangd found, as a driver's log would give it. */
export async function diagnosticsOf(clangd: Clangd, view: View): Promise<Diagnostic[]> {
  const { unit } = view;
  const linesByPath = new Map<string, string[]>();
  function lineOf(path: string, line: number): string {
    const lines = linesByPath.get(path) ?? (unit.files.get(path) ?? "").split("\n");
    linesByPath.set(path, lines);
    return lines[line - 1] ?? "";
  }

  function describe(severity: Diagnostic["severity"], message: string, place: ReturnType<View["locate"]>) {
    if (!place || !(unit.files.has(place.path) || unit.realFolders.some((folder) => place.path.startsWith(folder))))
      return undefined;
    const { startLineNumber: line, startColumn: column, endLineNumber, endColumn } = place.range;
    const text = lineOf(place.path, line);
    return {
      severity,
      message: asClangSaysIt(clangd.withoutPaths(view, message), text),
      file: unit.nameOf(place.path),
      line,
      column,
      endColumn: Math.max(endLineNumber === line ? endColumn : text.length + 1, column + 1),
    };
  }
  const describeAt = (
    severity: Diagnostic["severity"],
    { message, location }: { message: string; location: Location },
  ) => describe(severity, message, clangd.locate(view, location));

  function groupOf({ severity, message, range, relatedInformation: related = [] }: LspDiagnostic): Diagnostic[] {
    const text = String(message);
    const level = severity === 1 ? "error" : "warning";
    const inMain = view.locate(view.openedAs, range);
    const [origin, ...rest] = related;
    const inHeader = IN_HEADER.test(text) && origin && describeAt(level, { ...origin, message: text });
    const first = inHeader || describe(level, text, inMain);
    if (!first) return [];
    const notes = (IN_HEADER.test(text) ? rest : related).flatMap((note) => describeAt("note", note) ?? []);
    const include = inHeader ? describe("note", "in the file included here", inMain) : undefined;
    return [first, ...notes.slice(0, MAX_NOTES), ...(include ? [include] : [])];
  }

  const all = (await clangd.diagnose(view)).filter(({ code }) => !NOT_ABOUT_THE_SOURCE.test(String(code)));
  const fatal = all.findIndex(({ code }) => FATAL.test(String(code)));
  const diagnostics = (fatal < 0 ? all : all.slice(0, fatal + 1))
    .filter((found) => (found.severity ?? 1) <= 2 && !driverMayAccept(String(found.code), String(found.message), unit))
    .slice(0, MAX_DIAGNOSTICS)
    .flatMap(groupOf)
    .slice(0, MAX_DIAGNOSTICS);
  const files = Object.fromEntries([...unit.files].map(([path, text]) => [unit.nameOf(path), text]));
  return addHints(diagnostics, { main: unit.nameOf(unit.main), files, folders: {} }, unit.options, unit.device);
}
