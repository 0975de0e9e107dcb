import { join } from "node:path";
import { translate } from "@clplay/engine/build/prepare-csharp";
import { listFolder, readSources } from "@clplay/engine/project/load";
import { absolutePath, withSlashes } from "@clplay/jobs/disk";
import { badInput, type Diagnostic, hasErrors } from "@clplay/protocol";
import { resolve } from "@clplay/protocol/paths";
import { isCSharpFile } from "@clplay/source/text";
import type { JsonFlags } from "../flags.ts";
import { printDiagnostics, withUserNames } from "../print-diagnostics.ts";
import { EXIT, print, printJson } from "../terminal.ts";
import { writeOutput } from "../write-file.ts";

export async function importKernels(folder: string, flags: JsonFlags & { output: string }): Promise<number> {
  const root = absolutePath(folder);
  const named = (diagnostics: Diagnostic[]) => withUserNames(diagnostics, (file) => resolve(withSlashes(folder), file));
  const unreadable: Diagnostic[] = [];
  const files = readSources(root, listFolder(root, isCSharpFile), ({ message }, file) =>
    unreadable.push({ severity: "error", message, file }),
  );
  const translation = await translate(files);
  const diagnostics = named([...unreadable, ...translation.diagnostics]);
  if (translation.kernels.length + diagnostics.length === 0)
    throw badInput(`No class in ${folder} has a \`public void Run(...)\` method.`);
  const results = translation.kernels.map(({ name, file, code, diagnostics: own }) => {
    const output = code === undefined ? undefined : join(flags.output, `${name}.cl`);
    if (output && code) writeOutput(output, code);
    return { name, file: resolve(withSlashes(folder), file), ok: code !== undefined, output, diagnostics: named(own) };
  });
  if (flags.json) printJson({ results, diagnostics });
  else {
    printDiagnostics([...diagnostics, ...results.flatMap((result) => result.diagnostics)], folder);
    print(`Wrote ${results.filter(({ ok }) => ok).length} of ${results.length} kernels to ${flags.output}`);
  }
  return results.every(({ ok }) => ok) && !hasErrors(diagnostics) ? EXIT.done : EXIT.failed;
}
