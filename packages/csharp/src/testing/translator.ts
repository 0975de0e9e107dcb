import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { loadTranslator } from "../index.ts";

const bytesOf = (name: string) => readFileSync(createRequire(import.meta.url).resolve(name));

export const translator = await loadTranslator({
  runtime: bytesOf("web-tree-sitter/web-tree-sitter.wasm"),
  grammar: bytesOf("tree-sitter-c-sharp/tree-sitter-c_sharp.wasm"),
});
