import type { CSharpKernel, Diagnostic } from "@clplay/protocol";

export interface Translator {
  /** Takes all the `.cs` files of a folder by relative name. `only` limits the kernels to those of one file. */
  translate(files: Record<string, string>, only?: string): Translation;
}

export interface Translation {
  kernels: TranslatedKernel[];
  /** Those of all files, whatever `only` says. */
  listed: CSharpKernel[];
  /** Those that belong to no kernel. */
  diagnostics: Diagnostic[];
}

export interface TranslatedKernel {
  /** The NAME of NAME.cl, unique in the folder. */
  name: string;
  file: string;
  /** Missing if the kernel has errors. */
  code?: string;
  diagnostics: Diagnostic[];
  /** Where each line of the code comes from. */
  origins: ({ file: string; line: number } | undefined)[];
}
