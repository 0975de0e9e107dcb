import { chmodSync, copyFileSync, cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";
import { build } from "esbuild";

const { resolve } = createRequire(new URL("../../packages/csharp/", import.meta.url));
const { version } = JSON.parse(readFileSync("../../package.json", "utf8"));
const [outdir = "dist"] = process.argv.slice(2);

/** @satisfies {import("esbuild").BuildOptions} */
const common = {
  outdir,
  bundle: true,
  // CommonJS starts much sooner: in a module, each import of Node's own libraries loads all of their lazy parts.
  format: "cjs",
  platform: "node",
  target: "node20",
  minify: true,
  logLevel: "warning",
};

rmSync(outdir, { recursive: true, force: true });
await build({
  ...common,
  entryPoints: { clplay: "src/launcher.ts", worker: "src/launcher.ts", watchdog: "../worker/src/watchdog.ts" },
});
await build({ ...common, entryPoints: { confine: "../worker/src/confine/entry.ts" }, external: ["koffi"] });
await build({
  ...common,
  entryPoints: { clplay: "src/clplay.ts", worker: "../worker/src/entry.ts" },
  outExtension: { ".js": ".bundle" },
  external: ["koffi", "bufferutil", "utf-8-validate"],
  alias: {
    // Its module build declares a `require` of its own, which would hide the bundle's.
    "web-tree-sitter": resolve("web-tree-sitter"),
    // Its main file finds its parts only at run time.
    "jsonc-parser": "jsonc-parser/lib/esm/main.js",
  },
  supported: { "dynamic-import": false },
  define: { CLPLAY_VERSION: JSON.stringify(version), "import.meta.url": "bundleUrl" },
  banner: {
    js: '(function (require, __filename, __dirname) { const bundleUrl = require("node:url").pathToFileURL(__filename).href;',
  },
  footer: { js: "})" },
});

for (const bundle of ["clplay", "worker"].map((name) => join(outdir, `${name}.bundle`))) {
  // V8 would otherwise leave each function to be compiled at its first call. It takes bytecode only under its usual flags.
  setFlagsFromString("--no-lazy");
  const script = new Script(readFileSync(bundle, "utf8"));
  setFlagsFromString("--lazy");
  writeFileSync(`${bundle}.bytecode`, script.createCachedData());
}

writeFileSync(join(outdir, "package.json"), JSON.stringify({ type: "commonjs" }));
copyFileSync(resolve("web-tree-sitter/web-tree-sitter.wasm"), join(outdir, "tree-sitter.wasm"));
copyFileSync(resolve("tree-sitter-c-sharp/tree-sitter-c_sharp.wasm"), join(outdir, "c-sharp.wasm"));
cpSync("../../packages/engine/native", join(outdir, "capture"), { recursive: true });
chmodSync(join(outdir, "clplay.js"), 0o755);
