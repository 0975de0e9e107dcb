import { join } from "node:path";
import { root, run } from "./lib/commands.mjs";
import { buildWithTestNeeds } from "./lib/needs.mjs";

await buildWithTestNeeds();

// Bundled, so that no time of a TypeScript loader is counted for the bare script.
const outdir = join(root, ".cache/bench");
const esbuild = await import("esbuild");
await esbuild.build({
  absWorkingDir: join(root, "bench/src"),
  entryPoints: { bench: "main.ts", soak: "soak.ts", bare: "bare/main.ts" },
  outdir,
  bundle: true,
  format: "esm",
  platform: "node",
  external: ["koffi", "ws", "vscode-jsonrpc", "@playwright/test"],
});

const [first, ...rest] = process.argv.slice(2);
run([
  process.execPath,
  ...(first === "--soak" ? [join(outdir, "soak.js"), ...rest] : [join(outdir, "bench.js"), ...process.argv.slice(2)]),
]);
