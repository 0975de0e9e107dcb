import { type CSharpKernel, type Diagnostic, fileNameProblem } from "@clplay/protocol";
import { safeName, stemOf } from "@clplay/protocol/paths";
import { field, modifiersOf, textOf } from "../syntax/node.ts";
import { errorAt, Refusal } from "../syntax/refusal.ts";
import type { Member } from "./declarations.ts";
import { append, type Definition, type Folder } from "./folder.ts";

export interface KernelClass {
  definition: Definition;
  run: Member;
}

export type FoundKernel = CSharpKernel & (KernelClass | { error: Diagnostic });

const isEntry = ({ kind, modifiers, node }: Member) =>
  kind === "method" && modifiers.includes("public") && textOf(field(node, "returns") ?? node) === "void";

const isAbstract = ({ parts }: Definition) => parts.some(({ node }) => modifiersOf(node).includes("abstract"));

function kernelOf(definition: Definition, folder: Folder): FoundKernel | undefined {
  const { first, members } = definition;
  if (!/^(class|struct)_/.test(first.node.type) || isAbstract(definition)) return undefined;
  const own = members.get("Run")?.find(isEntry);
  const place = { name: first.name, className: first.fullName, file: (own?.part ?? first).file.source.name };
  try {
    const entries = folder.lineage(definition).map((owner) => owner.members.get("Run")?.filter(isEntry) ?? []);
    const [run, second] = entries.find(({ length }) => length > 0) ?? [];
    if (!second) return run && { ...place, definition, run };
    const message = `\`${first.name}\` has more than one public Run method, and a kernel has one entry`;
    return { ...place, error: errorAt(field(second.node, "name") ?? second.node, message) };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return own && { ...place, error: error.diagnostic };
  }
}

function nearMiss({ first, members }: Definition): Diagnostic[] {
  const run = members.get("Run")?.find(({ kind }) => kind === "method");
  if (!run || isEntry(run) || first.node.type !== "class_declaration" || first.file.error) return [];
  const message = `\`${first.name}\` is not a kernel, because its Run method is not \`public void\``;
  return [{ ...errorAt(field(run.node, "name") ?? run.node, message), severity: "warning" }];
}

/** Makes the names differ even where the file system ignores letter case. */
function withUniqueNames(kernels: FoundKernel[]): FoundKernel[] {
  const taken = new Map<string, number>();
  return kernels.map((kernel) => {
    const safe = safeName(kernel.name);
    const stem = fileNameProblem(`${safe}.cl`) ? `_${safe.slice(0, 60)}` : safe;
    let [name, count] = [stem, taken.get(stem.toLowerCase()) ?? 1];
    while (taken.has(name.toLowerCase())) name = `${stem}-${++count}`;
    taken.set(name.toLowerCase(), 1).set(stem.toLowerCase(), count);
    return { ...kernel, name };
  });
}

export function findKernels(folder: Folder): { kernels: FoundKernel[]; diagnostics: Diagnostic[] } {
  const byFile = new Map<string, FoundKernel[]>();
  const diagnostics: Diagnostic[] = [];
  for (const definition of folder.definitions) {
    const kernel = kernelOf(definition, folder);
    if (kernel) append(byFile, kernel.file, kernel);
    else diagnostics.push(...nearMiss(definition));
  }
  const kernels = folder.files.flatMap(({ source: { name: file, text }, error }) => {
    const found = byFile.get(file) ?? [];
    // A kernel stays in the list while a half-typed edit hides its class from the parser.
    const looksLikeKernel = /\bpublic\s+(\w+\s+)?void\s+Run\b/.test(text) && !/\babstract\s+class\b/.test(text);
    if (error && found.length === 0 && looksLikeKernel) return [{ name: stemOf(file), file, error }];
    if (error && found.length === 0) diagnostics.push(error);
    return found.length === 1 ? found.map((kernel) => ({ ...kernel, name: stemOf(file) })) : found;
  });
  return { kernels: withUniqueNames(kernels), diagnostics };
}
