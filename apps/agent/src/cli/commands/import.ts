import { join } from "node:path";
import { translate } from "@clplay/engine/build/prepare-csharp";
import { listFolder, readSources } from "@clplay/engine/project/load";
import { absolutePath, withSlashes } from "@clplay/jobs/disk";
import { badInput, type Diagnostic, hasErrors, messageOf } from "@clplay/protocol";
import { resolve } from "@clplay/protocol/paths";
import { isCSharpFile } from "@clplay/source/text";
import type { JsonFlags } from "../flags.ts";
import { checkFolder, Outputs } from "../outputs.ts";
import { printDiagnostics, withUserNames } from "../print-diagnostics.ts";
import { isUnedited, stamped } from "../stamp.ts";
import { EXIT, print, printJson } from "../terminal.ts";

export async function importKernels(folder: string, flags: JsonFlags & { output: string }): Promise<number> {
  checkFolder(flags.output);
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
  const outputs = new Outputs(() => Object.keys(files).map((name) => resolve(root, name)));
  const results = [];
  for (const { name, file, code, diagnostics: own } of translation.kernels) {
    const path = join(flags.output, `${name}.cl`);
    const result = { name, file: resolve(withSlashes(folder), file), ok: false, diagnostics: named(own) };
    try {
      if (code !== undefined)
        await outputs.write({
          path,
          content: stamped("import", code),
          isOwn: (old) => isUnedited("import", old, code),
        });
      results.push(code === undefined ? result : { ...result, ok: true, output: path });
    } catch (error) {
      result.diagnostics.push({ severity: "error", message: messageOf(error), file: path });
      results.push(result);
    }
  }
  if (flags.json) printJson({ results, diagnostics });
  else {
    printDiagnostics([...diagnostics, ...results.flatMap((result) => result.diagnostics)], folder);
    print(`Wrote ${results.filter(({ ok }) => ok).length} of ${results.length} kernels to ${flags.output}`);
  }
  return results.every(({ ok }) => ok) && !hasErrors(diagnostics) ? EXIT.done : EXIT.failed;
}
