import { spawn } from "node:child_process";
import { setTimeout as delay } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { createMessageConnection } from "vscode-jsonrpc/node";
import { darktable, fresh, smallKernel } from "../inputs.ts";
import { report } from "../report.ts";
import { CLPLAY, type Stage } from "../stage.ts";
import { inTurns, timed } from "../timing.ts";

const through = "LSP";
/** Long enough for the server to have done all that follows an edit. */
const IDLE_MS = 500;

interface Published {
  version?: number;
  diagnostics: { source: string; message: string }[];
}

/** Opens one file as an editor does, in a folder that is merely open. */
async function openInServer(stage: Stage, path: string, text: string, include: string[]) {
  const [node = "", ...script] = CLPLAY;
  const child = spawn(node, [...script, "lsp", "-d", stage.platform], {
    env: stage.env,
    stdio: ["pipe", "pipe", "inherit"],
  });
  const connection = createMessageConnection(child.stdout, child.stdin);
  const textDocument = { uri: pathToFileURL(path).href, version: 0 };
  let onPublished = (_: Published) => {};
  connection.onNotification("textDocument/publishDiagnostics", (published: Published) => onPublished(published));
  connection.listen();
  await connection.sendRequest("initialize", { capabilities: {}, initializationOptions: { include } });

  /** The milliseconds to the first diagnostics of this text, and to the driver's. */
  const send = (method: string, params: object, mark: string) =>
    new Promise<{ first: number; driver: number }>((resolve) => {
      const startedAt = performance.now();
      let first: number | undefined;
      onPublished = ({ diagnostics }) => {
        const own = diagnostics.find(({ message }) => message.includes(mark));
        if (own) first ??= performance.now() - startedAt;
        if (own && own.source !== "clangd") resolve({ first: first ?? 0, driver: performance.now() - startedAt });
      };
      void connection.sendNotification(`textDocument/${method}`, params);
    });
  await send(
    "didOpen",
    { textDocument: { ...textDocument, languageId: "opencl", text: `#warning opened\n${text}` } },
    "opened",
  );
  return {
    edit: (text: string, mark: string) =>
      send("didChange", { textDocument: { ...textDocument, version: fresh() }, contentChanges: [{ text }] }, mark),
    ask: (method: string, line: number, character: number, rest = {}) =>
      connection.sendRequest(`textDocument/${method}`, { textDocument, position: { line, character }, ...rest }),
    close: () => child.kill(),
  };
}

async function measure(stage: Stage, name: string, lines: string[], at: number, include: string[], rounds: number) {
  /** It builds, with a warning that only this text has, and that names its value. */
  const edited = (mark: number) => lines.toSpliced(at, 0, `  char probe = ${mark};`).join("\n");
  const bare = stage.bare();
  const options = include.map((folder) => `-I ${folder}`).join(" ");
  const warmBuild = async () => (await bare("build", { source: edited(fresh()), options })).milliseconds;
  const server = await openInServer(stage, stage.write(`lsp/${fresh()}/k.cl`, ""), edited(0), include);
  let last = { first: 0, driver: 0 };
  async function edit() {
    const mark = fresh();
    await delay(IDLE_MS);
    last = await server.edit(edited(mark), String(mark));
    return last.first;
  }
  await inTurns(3, edit, warmBuild);
  const [first, driver, warm] = await inTurns(rounds, edit, async () => last.driver, warmBuild);
  const baseline: [string, number] = ["warm `clBuildProgram`", warm];
  report({ what: `Edit to first diagnostics, ${name}`, through, ours: first, baseline, target: { times: 0.2 } });
  report({
    what: `Edit to the driver's diagnostics, ${name}`,
    through,
    ours: driver,
    baseline,
    target: { times: 1.1 },
  });
  const [completion, rename] = await inTurns(
    5,
    () => timed(() => server.ask("completion", at, 15)),
    () => timed(() => server.ask("rename", at, 8, { newName: `probe${fresh()}` })),
  );
  report({ what: `Completion, ${name}`, through, ours: completion });
  report({ what: `Rename of a local, ${name}`, through, ours: rename });
  server.close();
}

export async function lsp(stage: Stage): Promise<void> {
  await measure(stage, "small", smallKernel().replace("{", "{\n").split("\n"), 1, [], 15);
  stage.stopAll();
  const { basicText, folder } = darktable();
  const lines = basicText.split("\n");
  const middle = lines.findIndex((line, at) => at > lines.length / 2 && line.includes("get_global_id(0)")) + 1;
  await measure(stage, "`basic.cl`", lines, middle, [folder], 9);
}
