import { readFileSync } from "node:fs";
import { loadTranslator, type Translation, type Translator, toCSharpPlace } from "@clplay/csharp";
import { bundled } from "@clplay/jobs/bundled";
import { badInput, type ClDocument, type Device, documentOf, hasErrors, textFilesOf } from "@clplay/protocol";
import { isCSharpFile } from "@clplay/source/text";
import type { Project } from "../project/includes.ts";
import { prepareSource } from "./prepare-source.ts";
import type { PreparedProgram } from "./prepared-program.ts";
import { SourceErrors } from "./results.ts";

let translator: Promise<Translator> | undefined;

export async function translate(files: Record<string, string>, only?: string): Promise<Translation> {
  translator ??= loadTranslator({
    runtime: readFileSync(bundled("tree-sitter.wasm")),
    grammar: readFileSync(bundled("c-sharp.wasm")),
  });
  return (await translator).translate(
    Object.fromEntries(Object.entries(files).filter(([name]) => isCSharpFile(name))),
    only,
  );
}

/** Building a folder takes one translation, and not one of the whole folder for each of its kernels. */
const wholeFolders = new WeakMap<ClDocument["files"], Translation & { files: Record<string, string> }>();

async function translationOf({ files: all, main }: ClDocument) {
  const whole = wholeFolders.get(all);
  if (whole) return { ...whole, kernels: whole.kernels.filter(({ file }) => file === main) };
  const files = textFilesOf({ files: all });
  return { ...(await translate(files, main)), files };
}

/** The files that hold a kernel, or that cannot be read well enough to tell. */
export async function kernelFilesOf(document: ClDocument): Promise<string[]> {
  const files = textFilesOf(document);
  const { kernels, diagnostics } = await translate(files);
  wholeFolders.set(document.files, { kernels, diagnostics, files });
  const broken = diagnostics.flatMap(({ severity, file }) => (severity === "error" && file ? [file] : []));
  return [...new Set([...kernels.map(({ file }) => file), ...broken])].sort();
}

export async function prepareCSharp({ document, isTrusted }: Project, device: Device): Promise<PreparedProgram> {
  const { kernels, diagnostics, files } = await translationOf(document);
  const [kernel, second] = kernels;
  if (!kernel && hasErrors(diagnostics)) throw new SourceErrors(diagnostics);
  if (!kernel) throw badInput(`${document.main} has no class with a \`public void Run(...)\` method.`);
  if (second)
    throw badInput(
      `${document.main} holds several kernels. Give each a file of its own, or build what \`clplay import\` writes.`,
    );
  if (kernel.code === undefined) throw new SourceErrors([...kernel.diagnostics, ...diagnostics]);
  const generated = { ...document, ...documentOf(`${kernel.name}.cl`, kernel.code) };
  return {
    ...prepareSource({ document: generated, isTrusted }, device),
    file: document.main,
    toUserPlace: (diagnostic) => toCSharpPlace(diagnostic, kernel, files),
  };
}
