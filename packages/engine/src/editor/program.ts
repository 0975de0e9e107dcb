import { isInside, nameWithin } from "@clplay/jobs/disk";
import { type ClDocument, DOCUMENT_VERSION, messageOf } from "@clplay/protocol";
import { baseName, folderOf, resolve } from "@clplay/protocol/paths";
import { formatOptions, isKnownFlag, optionsOf, parseOptions } from "@clplay/source/options";
import { isSourceFile } from "@clplay/source/text";
import { sha256 } from "../build/prepared-program.ts";
import { includesOf, type Project } from "../project/includes.ts";
import { fileAt, folderAround, type OpenFiles } from "./files.ts";
import type { StoredDocument } from "./folder-index.ts";
import { type EditorSettings, pathIn } from "./settings.ts";

/** What a program starts from: a source by itself, or a document. */
export type Origin = Pick<StoredDocument, "path"> & Partial<StoredDocument>;

export interface EditorState {
  open: OpenFiles;
  settings: EditorSettings;
  /** The folders that the editor has open. */
  folders: string[];
  trustsAll: boolean;
}

/** A source with its set-up, and with the texts that its files had at one moment. */
export class EditorProgram {
  readonly project: Project & { root: string };
  readonly folder: string;
  /** What of the set-up was left out, and why. */
  readonly notices: string[] = [];
  /** What opens the same on the command line. */
  readonly commandLine: string[];
  /** Where a file of the document really lies. */
  private readonly realPaths = new Map<string, string>();
  private readonly embedded = new Set<string>();
  private surveyed?: { files: Map<string, string>; lookedAt: string[]; fingerprint: string };

  constructor(
    readonly origin: Origin,
    { open, settings, folders, trustsAll }: EditorState,
  ) {
    const { path, document: stored, paths = new Map<string, string>() } = origin;
    const root = folderOf(path);
    const folder = folderAround(path, folders);
    const own = parseOptions(settings.options ?? "");
    const takesOptions = stored?.options === undefined;
    const included = [...(takesOptions ? own.includeFolders : []), ...(settings.include ?? [])].map((one) =>
      pathIn(folder, one),
    );
    const listed = (stored?.prelude ? [] : (settings.prelude ?? [])).map((one) => pathIn(folder, one));
    // A file of the prelude gets those before it.
    const prelude = listed.includes(path) ? listed.slice(0, listed.indexOf(path)) : listed;
    const isTrusted =
      trustsAll || !!settings.trustedFolders?.some((one) => isInside(fileAt(pathIn(folder, one)), fileAt(path)));
    // The user has named these. Within the folder, a link could lead anywhere.
    const allowed = [folder, root, ...[...included, ...prelude.map(folderOf)].filter((one) => !isInside(folder, one))];
    const files = open.snapshot(isTrusted ? undefined : allowed);
    const texts: Record<string, string> = {};
    const add = (name: string, real: string) => {
      try {
        const text = files.read(real);
        if (text !== undefined) texts[name] = text;
        else
          this.notices.push(
            `${real} is left out: ${isTrusted ? "it is missing" : `it is missing, or outside ${folder}. ${howToTrust(folder)}`}`,
          );
      } catch (error) {
        this.notices.push(messageOf(error));
      }
    };

    const main = stored?.main ?? baseName(path);
    for (const [name, file] of Object.entries(stored?.files ?? {})) {
      const real = paths.get(name);
      if (typeof file === "string") {
        texts[name] = file;
        this.embedded.add(resolve(root, name));
      }
      if (real) this.realPaths.set(resolve(root, name), real);
      if (real && (name === main || isSourceFile(name) || stored?.prelude?.includes(name))) add(name, real);
    }
    if (!stored) add(main, path);
    for (const real of prelude) add(nameWithin(root, real), real);

    const guarded = (text: string) => (isTrusted ? text : this.withoutRisks(text, allowed, folder));
    const ownOptions = formatOptions({ ...own, includeFolders: [] });
    const defines = Object.entries(settings.defines ?? {}).filter(
      ([name]) => !Object.hasOwn(stored?.defines ?? {}, name),
    );
    const document: ClDocument = {
      version: DOCUMENT_VERSION,
      main,
      files: { [main]: "", ...texts },
      prelude: stored?.prelude ?? prelude.map((real) => nameWithin(root, real)),
      options: stored?.options === undefined ? ownOptions : guarded(stored.options),
      platformOptions: Object.fromEntries(
        Object.entries(stored?.platformOptions ?? {}).map(([key, text]) => [key, guarded(text)]),
      ),
      defines: { ...Object.fromEntries(defines), ...stored?.defines },
      device: settings.device ? undefined : stored?.device,
    };
    // A document can give a source another name than it has on disk. Its headers still lie beside the real file.
    const moved = [...this.realPaths].filter(([named, real]) => named !== real && isSourceFile(named));
    const includeFolders = [...new Set([...moved.map(([, real]) => folderOf(real)), ...included])];
    const surroundings = { ...files, read: (named: string) => files.read(this.realPaths.get(named) ?? named) };
    this.project = { document, root, includeFolders, isTrusted, surroundings };
    this.folder = folder;
    this.commandLine = [
      path,
      ...(takesOptions && ownOptions ? [`--options=${ownOptions}`] : []),
      ...defines.map(([name, value]) => `--define=${name}=${value}`),
      ...included.map((one) => `--include=${one}`),
      ...prelude.map((one) => `--prelude=${one}`),
    ];
  }

  /** The file that one of the program's names or paths stands for. A text that only its document holds has a made-up one. */
  fileOf(name: string): string {
    const path = resolve(this.project.root, name);
    return this.isEmbedded(path) ? `${this.origin.path}#${baseName(path)}` : fileAt(this.realPaths.get(path) ?? path);
  }

  /** The path by which the program reaches a file, if it does. */
  realPathOf(file: string): string | undefined {
    const path = this.survey.files.get(file);
    return path === undefined || this.isEmbedded(path) ? undefined : (this.realPaths.get(path) ?? path);
  }

  isEmbedded(name: string): boolean {
    return this.embedded.has(resolve(this.project.root, name));
  }

  textOf(name: string): string | undefined {
    const { document, root, surroundings } = this.project;
    const own = document.files[nameWithin(root, resolve(root, name))];
    try {
      return typeof own === "string" ? own : surroundings?.read(resolve(root, name));
    } catch {
      // The build has said what is wrong with it.
      return undefined;
    }
  }

  /** Also those for other platforms, and of the document's cases, sweep and references. */
  everyDefine(): [name: string, value: string][] {
    const { options = "", platformOptions = {}, defines } = this.project.document;
    const { cases = [], tune, buffers } = this.origin.document ?? {};
    const references = [{ buffers }, ...cases].flatMap((owner) => Object.values(owner.buffers ?? {}));
    const tables = [
      defines,
      tune?.defines,
      ...cases.map((one) => one.defines),
      ...references.map(({ expect }) => expect?.defines),
    ];
    return [
      ...[options, ...Object.values(platformOptions)].flatMap((text) => [...parseOptions(text).defines]),
      ...tables.flatMap((table) =>
        Object.entries(table ?? {}).map(([name, value]): [string, string] => [name, String(value)]),
      ),
    ];
  }

  /** `files` gives the program's path for each file that it may read, on any platform. */
  get survey() {
    if (this.surveyed) return this.surveyed;
    const { document, root, includeFolders, isTrusted } = this.project;
    const lookedAt = [
      this.origin.path,
      ...this.realPaths.values(),
      ...Object.keys(document.files).map((name) => resolve(root, name)),
    ];
    let texts = new Map([[resolve(root, document.main), ""]]);
    try {
      texts = includesOf(this.project, optionsOf(document), (path) => lookedAt.push(path)).files;
    } catch {
      // The build meets the same fault, and reports it.
    }
    const fingerprint = sha256(JSON.stringify([document, includeFolders, isTrusted, [...texts]]));
    this.surveyed = {
      files: new Map([...texts.keys()].map((path) => [this.fileOf(path), path])),
      lookedAt,
      fingerprint,
    };
    return this.surveyed;
  }

  /** A stranger's options, without those that a link would need confirmed. */
  private withoutRisks(text: string, allowed: string[], folder: string): string {
    try {
      const options = parseOptions(text);
      const root = folderOf(this.origin.path);
      const outside = options.includeFolders.filter((one) => !allowed.some((top) => isInside(top, resolve(root, one))));
      const risky = [...options.flags.filter((flag) => !isKnownFlag(flag)), ...outside.map((one) => `-I ${one}`)];
      if (risky.length === 0) return text;
      this.notices.push(
        `These options of ${baseName(this.origin.path)} are left out, since they can read or write your files: ${risky.join(" ")}. ${howToTrust(folder)}`,
      );
      const includeFolders = options.includeFolders.filter((one) => !outside.includes(one));
      return formatOptions({ ...options, flags: options.flags.filter(isKnownFlag), includeFolders });
    } catch (error) {
      this.notices.push(`${baseName(this.origin.path)}: ${messageOf(error)}`);
      return "";
    }
  }
}

export const howToTrust = (folder: string) =>
  `If you trust ${folder}, add it to the setting trustedFolders, or trust the workspace in VS Code.`;
