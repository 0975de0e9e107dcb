import type { Project } from "@clplay/engine/project/includes";
import { type DiskProject, loadProject, type Warn, withPrelude } from "@clplay/engine/project/load";
import { absolutePath, statOf, withSlashes } from "@clplay/jobs/disk";
import {
  badInput,
  type ClDocument,
  type ClplayError,
  decodeLink,
  documentOf,
  limits,
  parseDocument,
} from "@clplay/protocol";
import { folderOf, isAbsolute, resolve } from "@clplay/protocol/paths";
import { formatOptions, parseDefine, parseOptions } from "@clplay/source/options";
import { decodeSource } from "@clplay/source/text";
import { risksOf } from "@clplay/source/trust";
import type { SourceFlags } from "./flags.ts";
import { complain } from "./terminal.ts";

export interface Input {
  project: Project | DiskProject;
  /** For one of a folder's files: why it cannot be built. The others still are. */
  unreadable?: ClplayError;
  /** As the user typed it. */
  label: string;
  /** The name that the user knows one of the document's files by. */
  userName(file: string): string;
}

export const isLinkArgument = (argument: string) => /^https?:\/\//.test(argument);

/** Standard input holds a source, a document or a link. */
export async function readStandardInput(): Promise<{ document: ClDocument; fromLink: boolean }> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > limits.sourceBytes) break;
  }
  const { text } = decodeSource(Buffer.concat(chunks), "Standard input");
  if (isLinkArgument(text)) return { document: await decodeLink(text), fromLink: true };
  return {
    document: /^\s*\{/.test(text) ? parseDocument(text, "Standard input") : documentOf("stdin.cl", text),
    fromLink: false,
  };
}

/** Folders on the command line are relative to the working directory, also those within `--options`. */
export function includeFoldersOf({ options = "", include = [] }: SourceFlags): string[] {
  return [...parseOptions(options).includeFolders, ...include].map((folder) => absolutePath(folder));
}

export const preludeOf = ({ prelude = [] }: SourceFlags) => prelude.map((file) => absolutePath(file));

/** For a document that has no folder on disk. */
export const withPreludeOf = (document: ClDocument, flags: SourceFlags) =>
  withPrelude({ document }, absolutePath("."), preludeOf(flags));

export function withOverrides(document: ClDocument, { options, define }: SourceFlags): ClDocument {
  const parsed = parseOptions(options ?? "");
  return {
    ...document,
    ...(options !== undefined && {
      options: parsed.includeFolders.length > 0 ? formatOptions({ ...parsed, includeFolders: [] }) : options,
    }),
    ...(define && { defines: { ...document.defines, ...Object.fromEntries(define.map(parseDefine)) } }),
  };
}

/** Loads what one argument names, with the flags applied. */
export async function readInput(
  argument: string,
  flags: SourceFlags & { trust?: boolean; case?: string },
  onUnreadable: Warn = (error) => complain(error.message),
): Promise<Input> {
  const includeFolders = includeFoldersOf(flags);
  const inCase = async (whole: ClDocument) =>
    flags.case === undefined ? whole : (await import("@clplay/experiment/suite")).withCaseNamed(whole, flags.case);
  if (argument !== "-" && !isLinkArgument(argument)) {
    const project = loadProject(argument, includeFolders, onUnreadable, preludeOf(flags));
    const given = withSlashes(argument);
    const folder = statOf(argument)?.isDirectory() ? given : folderOf(given);
    const userName = (file: string) => {
      const real = project.paths.get(file);
      if (real && real !== resolve(project.root, file) && project.document.prelude?.includes(file)) return real;
      // A text that exists only inside a document has no path.
      if (project.documentFile && Object.hasOwn(project.document.files, file) && real !== resolve(project.root, file))
        return file;
      return isAbsolute(file) ? file : resolve(folder, file);
    };
    return {
      project: { ...project, document: withOverrides(await inCase(project.document), flags) },
      label: argument,
      userName,
    };
  }
  const { document: whole, fromLink } =
    argument === "-" ? await readStandardInput() : { document: await decodeLink(argument), fromLink: true };
  const document = await inCase(whole);
  const risks = fromLink && !flags.trust ? risksOf(document) : [];
  if (risks.length > 0)
    throw badInput(
      `The link can do more than compile its own text:\n  ${risks.join("\n  ")}\nIf you trust it, add --trust.`,
    );
  const root = fromLink ? undefined : absolutePath(".");
  return {
    project: {
      ...withPreludeOf(withOverrides(document, flags), flags),
      root,
      includeFolders,
      isTrusted: !fromLink || flags.trust,
    },
    label: document.main,
    userName: (file) => file,
  };
}
