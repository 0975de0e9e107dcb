// One real use of each command, for an installed clplay. Most are on Oclgrind, which starts and builds soonest.
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { createMessageConnection } from "vscode-jsonrpc/node";

/**
 * @typedef {object} Installed
 * @property {string} folder the package's own
 * @property {string} home the working directory, which has the inputs
 * @property {(...args: string[]) => string} text gives a command's output, and throws if it fails
 * @property {(...args: string[]) => any} json the same, with `--json`
 * @property {(...args: string[]) => import("node:child_process").ChildProcessByStdio<import("node:stream").Writable, import("node:stream").Readable, null>} start
 */

export const INPUTS = {
  "k.cl": "kernel void twice(global int *x) { x[get_global_id(0)] *= 2; }",
  "sum.cl": "kernel void twice(global int *x) { x[get_global_id(0)] += x[get_global_id(0)]; }",
  "cs/Fill.cs": "class Fill { public void Run(int[] x) { x[get_global_id(0)] = 1; } }",
};

const SIMULATED = ["-d", "oclgrind"];
const ON_CPU = ["k.cl", "--arg", "x=1,2,3"];
const LAUNCH = [...ON_CPU, ...SIMULATED];

/** The command with no name. @param {Installed} clplay */
async function serve({ start }) {
  const agent = start("--no-open", "--port", "0", "--json");
  try {
    const { url } = JSON.parse(String(await once(agent.stdout, "data")));
    const script = /src="(\/_next\/[^"]+\.js)"/.exec(await (await fetch(url)).text())?.[1];
    assert.equal((await fetch(new URL(script ?? "/missing", url))).status, 200);
  } finally {
    agent.kill();
  }
}

/** @param {Installed} clplay */
async function lsp({ start, home, folder }) {
  assert.ok(existsSync(join(folder, "apps/vscode/dist/clplay.vsix")));
  const server = start("lsp", ...SIMULATED);
  const connection = createMessageConnection(server.stdout, server.stdin);
  connection.listen();
  try {
    await connection.sendRequest("initialize", { rootUri: null, capabilities: {} });
    const textDocument = { uri: pathToFileURL(join(home, "k.cl")).href, languageId: "opencl", version: 1 };
    await connection.sendNotification("textDocument/didOpen", {
      textDocument: { ...textDocument, text: INPUTS["k.cl"] },
    });
    assert.match(
      JSON.stringify(await connection.sendRequest("textDocument/documentSymbol", { textDocument })),
      /twice/,
    );
  } finally {
    connection.dispose();
    server.kill();
  }
}

/** @type {Record<string, (clplay: Installed) => unknown>} */
const TRIALS = {
  devices: ({ text }) => assert.match(text("devices"), /Portable Computing Language/),
  info: ({ text }) => assert.match(text("info", "address", ...SIMULATED), /CL_DEVICE_ADDRESS_BITS +64/),
  doctor: ({ json }) => assert.deepEqual(json("doctor").problems, []),
  build: ({ text }) => assert.match(text("build", "cs/Fill.cs", ...SIMULATED), /^SUCCESS/),
  asm: ({ text }) => assert.match(text("asm", "k.cl", "--target", "gfx1030"), /s_endpgm/),
  run: ({ json }) => assert.deepEqual(json("run", ...ON_CPU).results[0].buffers.x.values, [2, 4, 6]),
  profile: ({ json }) => assert.equal(json("profile", ...ON_CPU).results[0].launches[0].bytesWritten, 12),
  trace: ({ text }) => assert.match(text("trace", ...LAUNCH, "--item", "2"), /x\[2\] = 6/),
  tune: ({ json }) => assert.ok(json("tune", ...ON_CPU, "--budget", "1", "--no-watch").best.medianMs > 0),
  compare: ({ json }) => assert.equal(json("compare", "sum.cl", ...ON_CPU, "--no-watch").results[1].ok, true),
  test({ json, folder }) {
    const { results } = json("test", join(folder, "examples/square.clplay.json"), ...SIMULATED);
    assert.equal(results[0].verdict, "passed");
  },
  export({ text }) {
    assert.match(text("export", ...LAUNCH, "--no-watch"), /clEnqueueNDRangeKernel/);
    assert.match(text("export", ...LAUNCH, "--no-watch", "--to", "python"), /import pyopencl/);
  },
  lsp,
  // It says so if it sees no program, and clinfo builds one.
  capture: ({ text }) =>
    assert.deepEqual(JSON.parse(text("capture", "--json", "-o", "shots", "--", "clinfo")).problems, []),
  import({ text, home }) {
    text("import", "cs", "-o", "kernels");
    assert.match(readFileSync(join(home, "kernels/Fill.cl"), "utf8"), /kernel void/);
  },
  // A link's compiler is confined, and must still find clplay's own files.
  share: ({ text, json }) => assert.match(text("build", json("share", "k.cl").link, ...SIMULATED), /^SUCCESS/),
};

/** @param {Installed} clplay */
export async function tryEveryCommand(clplay) {
  const [, listing = ""] = clplay.text("--help").split("Commands:");
  const commands = listing.match(/(?<=^ {2})\S+/gm) ?? [];
  assert.deepEqual(
    Object.keys(TRIALS).sort(),
    [...commands].sort(),
    `Each command needs a trial in ${import.meta.url}`,
  );
  for (const trial of [serve, ...Object.values(TRIALS)]) await trial(clplay);
}
