import { readFileSync } from "node:fs";
import {
  loadTranslator,
  type TranslatedKernel,
  type Translation,
  type Translator,
  toCSharpPlace,
} from "@clplay/csharp";
import { bundled } from "@clplay/jobs/bundled";
import {
  badInput,
  type ClDocument,
  type Device,
  documentOf,
  hasErrors,
  type ResultOf,
  textFilesOf,
} from "@clplay/protocol";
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
  const { kernels, diagnostics, listed } = await translate(files);
  wholeFolders.set(document.files, { kernels, diagnostics, listed, files });
  const broken = diagnostics.flatMap(({ severity, file }) => (severity === "error" && file ? [file] : []));
  return [...new Set([...kernels.map(({ file }) => file), ...broken])].sort();
}

/** The kernel that a document means, if it is clear which. */
function chosenOf({ kernels, listed }: Translation, { kernelClass }: ClDocument): TranslatedKernel | undefined {
  const [only, second] = kernels;
  if (kernelClass === undefined) return second ? undefined : only;
  const classOf = ({ name }: TranslatedKernel) => listed.find((kernel) => kernel.name === name)?.className;
  // One whose class a syntax error hides may be the one, and its error is what the user needs.
  return kernels.find((kernel) => (classOf(kernel) ?? kernelClass) === kernelClass);
}

export async function codeAndKernelsOf(document: ClDocument): Promise<ResultOf<"translate">> {
  const translation = await translationOf(document);
  return { code: chosenOf(translation, document)?.code, kernels: translation.listed };
}

function whyNoneIsChosen({ listed, diagnostics }: Translation, { main, kernelClass }: ClDocument) {
  const classes = listed.flatMap(({ file, className }) => (file === main ? [className] : [])).join(", ");
  if (!classes && hasErrors(diagnostics)) return new SourceErrors(diagnostics);
  if (!classes) return badInput(`${main} has no class with a \`public void Run(...)\` method.`);
  const has = kernelClass === undefined ? "holds several kernels" : `has no kernel ${kernelClass}`;
  return badInput(`${main} ${has}. Choose one in the page, or as a document's kernelClass: ${classes}.`);
}

export async function prepareCSharp({ document, isTrusted }: Project, device: Device): Promise<PreparedProgram> {
  const translation = await translationOf(document);
  const { diagnostics, files } = translation;
  const kernel = chosenOf(translation, document);
  if (!kernel) throw whyNoneIsChosen(translation, document);
  if (kernel.code === undefined) throw new SourceErrors([...kernel.diagnostics, ...diagnostics]);
  const generated = { ...document, ...documentOf(`${kernel.name}.cl`, kernel.code) };
  return {
    ...prepareSource({ document: generated, isTrusted }, device),
    file: document.main,
    toUserPlace: (diagnostic) => toCSharpPlace(diagnostic, kernel, files),
  };
}
