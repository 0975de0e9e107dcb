import { isInside, nameWithin, readSource, statOf } from "@clplay/jobs/disk";
import { type ClDocument, messageOf } from "@clplay/protocol";
import { folderOf, resolve, safeName } from "@clplay/protocol/paths";
import { resolveIncludes, VIRTUAL_ROOT } from "@clplay/source/includes";
import { directivesIn, tokenize } from "@clplay/source/lexer";
import { formatOptions, parseOptions } from "@clplay/source/options";
import { type TextFormat, withReplacements } from "@clplay/source/text";

/** One source as the application compiled it. */
export interface Unit {
  text: string;
  /** Without its folders. */
  options: string;
  /** By absolute path. Those that the application gave as programs lie in the virtual root. */
  headers: [path: string, text: string][];
  /** The searched folders that it needs. */
  folders: string[];
  /** Whether a macro names a header, so that one may be missing. */
  isGuessed?: boolean;
  /** Why its headers are not known. */
  problem?: string;
}

const MAIN = ".main";

/** A document is UTF-8, so the literals of a source that is not keep their bytes as escapes. */
export function withSameBytes({ text, format }: { text: string; format: TextFormat }): string {
  if (!format.latin1) return text;
  const escaped = (literal: string) => literal.replace(/[\x80-\xff]/g, (byte) => `\\${byte.charCodeAt(0).toString(8)}`);
  const literals = [...tokenize(text)].filter(({ kind }) => kind === "string" || kind === "character");
  return withReplacements(
    text,
    literals.map(({ start, end }) => ({ start, end, text: escaped(text.slice(start, end)) })),
  );
}

const readHeader = (path: string) => (statOf(path)?.isFile() ? withSameBytes(readSource(path)) : undefined);

/** Call it while the application waits. Drivers also search its working directory. */
export function readUnit(text: string, options: string, cwd: string, given: Record<string, string>): Unit {
  try {
    const parsed = parseOptions(options);
    const project = { root: VIRTUAL_ROOT, main: MAIN, files: { ...given, [MAIN]: text } };
    const graphIn = (includeFolders: string[]) =>
      resolveIncludes({ ...project, options: { ...parsed, includeFolders } }, readHeader);
    let folders = [...new Set([cwd, ...parsed.includeFolders.map((folder) => resolve(cwd, folder))])];
    const graph = graphIn(folders);
    const pathsOf = ({ files }: typeof graph) => [...files.keys()].join();
    for (const folder of folders) {
      const others = folders.filter((other) => other !== folder);
      if (pathsOf(graphIn(others)) === pathsOf(graph)) folders = others;
    }
    const plain = parsed.includeFolders.length > 0 ? formatOptions({ ...parsed, includeFolders: [] }) : options.trim();
    return { text, options: plain, headers: [...graph.files].slice(1), folders, isGuessed: graph.computed.size > 0 };
  } catch (error) {
    return { text, options, headers: [], folders: [], problem: messageOf(error) };
  }
}

const definesIn = (text: string) =>
  [...directivesIn(text)].flatMap(({ name, operands }) =>
    name === "define" ? [operands.map((operand) => operand.text)] : [],
  );

/** Whether, in one text, a macro of `earlier` would change what `later` means. */
function leaksInto(earlier: Unit, later: Unit): boolean {
  const textsOf = ({ text, headers }: Unit) => [text, ...headers.map(([, header]) => header)];
  const words = new Set(textsOf(later).flatMap((text) => text.match(/\w+/g) ?? []));
  const shared = new Set(textsOf(later).flatMap((text) => definesIn(text).map((define) => define.join(" "))));
  return textsOf(earlier)
    .flatMap(definesIn)
    .some((define) => words.has(define[0] ?? "") && !shared.has(define.join(" ")));
}

function canJoin(units: Unit[]): boolean {
  const all = units.flatMap(({ headers }) => headers);
  const byPath = new Map(all);
  return (
    all.every(([path, text]) => byPath.get(path) === text) &&
    units.every(
      (unit, at) => unit.options === units[0]?.options && !units.slice(0, at).some((other) => leaksInto(other, unit)),
    )
  );
}

export type ProgramFields = Pick<ClDocument, "main" | "prelude" | "files" | "options">;

/** The sources as a document holds them, with no path of this machine. Nothing, where they cannot be one text. */
export function sourceFields(given: Unit[], name: string): ProgramFields | undefined {
  const hasKernel = ({ text }: Unit) => Number(text.split(/\W+/).includes(name));
  const units = given.length > 1 ? given.toSorted((a, b) => hasKernel(a) - hasKernel(b)) : given;
  if (units.length > 1 && !canJoin(units)) return undefined;
  const headers = new Map(units.flatMap((unit) => unit.headers));
  const folders = [...new Set(units.flatMap((unit) => unit.folders))];
  const onDisk = [...headers.keys()].filter((path) => !isInside(VIRTUAL_ROOT, path));
  let top = folders[0] ?? folderOf(onDisk[0] ?? "/");
  for (const path of [...folders, ...onDisk]) while (!isInside(top, path)) top = folderOf(top);
  const nameOf = (path: string) => nameWithin(isInside(VIRTUAL_ROOT, path) ? VIRTUAL_ROOT : top, path);
  // A header that is named by its whole path would be read from there, and not from the document.
  const portable = (text: string) =>
    onDisk.reduce((all, path) => all.replaceAll(`"${path}"`, () => `"${nameOf(path)}"`), text);
  const files = Object.fromEntries([...headers].map(([path, text]) => [nameOf(path), portable(text)]));
  const free = (stem: string): string => (Object.hasOwn(files, `${stem}.cl`) ? free(`${stem}-main`) : `${stem}.cl`);
  const stem = safeName(name).replace(/^(con|prn|aux|nul|com\d|lpt\d)$/i, "$1-kernel");
  const names = units.map((_, at) => free(at === units.length - 1 ? stem : `linked-${at + 1}`));
  const includeFolders = folders.map((folder) => nameOf(folder) || ".");
  const searched =
    includeFolders.join() === "." ? "" : formatOptions({ flags: [], defines: new Map(), includeFolders });
  const options = [units[0]?.options, searched].filter(Boolean).join(" ");
  return {
    main: names.at(-1) ?? "",
    ...(names.length > 1 && { prelude: names.slice(0, -1) }),
    ...(options && { options }),
    files: { ...Object.fromEntries(units.map(({ text }, at) => [names[at], portable(text)]).reverse()), ...files },
  };
}
