import { chmodSync, copyFileSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { build } from "esbuild";

const { resolve } = createRequire(new URL("../../packages/cl-core/", import.meta.url));
const { version } = JSON.parse(readFileSync("../../package.json", "utf8"));

const [outdir = "dist"] = process.argv.slice(2);

rmSync(outdir, { recursive: true, force: true });
await build({
  entryPoints: { clplay: "src/clplay.ts", worker: "src/worker/entry.ts", watchdog: "src/worker/watchdog.ts" },
  outdir,
  bundle: true,
  // Each command loads only its own chunks, which keeps start-up short.
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  minifySyntax: true,
  minifyWhitespace: true,
  external: ["koffi", "bufferutil", "utf-8-validate"],
  define: { CLPLAY_VERSION: JSON.stringify(version) },
  // Bundled CommonJS libraries still call `require` for Node's own modules.
  banner: { js: 'import{createRequire as __requireAt}from"node:module";const require=__requireAt(import.meta.url);' },
  logLevel: "warning",
});
chmodSync(`${outdir}/clplay.js`, 0o755);
copyFileSync(resolve("web-tree-sitter/web-tree-sitter.wasm"), `${outdir}/tree-sitter.wasm`);
copyFileSync(resolve("tree-sitter-c-sharp/tree-sitter-c_sharp.wasm"), `${outdir}/c-sharp.wasm`);
