#!/usr/bin/env node
// Starts the bundle that lies beside it under its own name, with the bytecode that the build made for it. Compiling the
// bundle takes longer than starting Node. Another version of Node refuses the bytecode, and compiles as usual.
import { readFileSync } from "node:fs";
import { Script } from "node:vm";

const filename = __filename.replace(/\.js$/, ".bundle");
const script = new Script(readFileSync(filename, "utf8"), {
  filename,
  cachedData: readFileSync(`${filename}.bytecode`),
});
script.runInThisContext()(require, __filename, __dirname);
