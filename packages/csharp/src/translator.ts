import { Language, Parser } from "web-tree-sitter";
import { translateKernel } from "./emit/kernel.ts";
import { type DeclaredFile, declarationsOf } from "./model/declarations.ts";
import { Folder } from "./model/folder.ts";
import { findKernels } from "./model/kernels.ts";
import { parse } from "./syntax/parse.ts";
import type { Translator } from "./translation.ts";

/** Takes the bytes of web-tree-sitter's and of tree-sitter-c-sharp's `.wasm` files. */
export async function loadTranslator(wasm: { runtime: Uint8Array; grammar: Uint8Array }): Promise<Translator> {
  // Without `locateFile`, the runtime makes a URL from `import.meta.url`, which a bundle may lack. It is never fetched.
  await Parser.init({ wasmBinary: wasm.runtime, locateFile: (name: string) => name });
  const parser = new Parser().setLanguage(await Language.load(wasm.grammar));
  // Only the files of the latest call are kept, so memory follows the size of one folder.
  let parsed = new Map<string, { text: string; file: DeclaredFile }>();

  return {
    translate(files, only) {
      const earlier = parsed;
      parsed = new Map();
      for (const [name, text] of Object.entries(files).sort(([a], [b]) => (a < b ? -1 : 1))) {
        const kept = earlier.get(name);
        parsed.set(name, kept?.text === text ? kept : { text, file: declarationsOf(parse(parser, name, text)) });
      }
      const folder = new Folder([...parsed.values()].map(({ file }) => file));
      const { kernels, diagnostics } = findKernels(folder);
      const wanted = kernels.filter(({ file }) => only === undefined || file === only);
      const listed = kernels.map(({ name, file, className }) => ({ name, file, className }));
      return { kernels: wanted.map((kernel) => translateKernel(kernel, folder)), listed, diagnostics };
    },
  };
}
