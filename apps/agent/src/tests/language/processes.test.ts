import { MAX_PROCESSES } from "@clplay/engine/language/clangd-queue";
import { expect, it, vi } from "vitest";
import { clangProcesses, clangsOf, kernel, MACRO_BOMB, sharedEditor } from "../../testing/language.ts";

const editor = sharedEditor();
const { analyze, program, sandbox } = editor;

const until = (check) => vi.waitUntil(check, { timeout: 20_000, interval: 20 });
/** Keeps clang busy without output or memory. */
const ENDLESS = MACRO_BOMB.replace("M0 1+", "M0");

let edits = 0;
async function expectToWork(client = editor.client) {
  const { diagnostics } = await client.call("analyze", program(kernel(`o[${edits++}] = missing;`)));
  expect(diagnostics).toHaveLength(1);
}

/** Starts an analysis that does not end, and returns once clangd is at it. */
async function hang(text) {
  await expectToWork();
  await until(() => clangsOf(editor.agent).every(({ isBusy }) => !isBusy));
  const failure = analyze(text).catch((error) => error);
  const { pid } = await until(() => clangsOf(editor.agent).find(({ isBusy }) => isBusy));
  return { pid, failure };
}

it("says what to install, and still builds", async () => {
  const client = await (await sandbox.serve([], { env: { CLPLAY_CLANGD: "", CLPLAY_CLANG: "" } })).connect();
  const params = program(kernel(""), {}, editor.oclgrind);
  const missing = (name) => ({ kind: "notFound", message: expect.stringContaining(`install ${name}\``) });
  await expect(client.call("analyze", params)).rejects.toMatchObject(missing("clangd"));
  await expect(client.call("preprocess", params)).rejects.toMatchObject(missing("clang"));
  expect((await client.call("build", params)).ok).toBe(true);
});

it("names the signal that killed clangd, and starts another", async () => {
  const { pid, failure } = await hang(ENDLESS);
  process.kill(pid, "SIGKILL");
  expect(await failure).toMatchObject({ kind: "failed", message: "clangd crashed (SIGKILL)." });
  await expectToWork();
});

it("does not keep a new edit waiting for a text that hangs", async () => {
  const { failure } = await hang(`${ENDLESS}\n`);
  await expectToWork();
  expect((await failure).kind).toBe("stale");
});

it("times out, and stops trying the same text", async () => {
  const attempt = () => editor.client.call("analyze", { ...program(MACRO_BOMB), timeoutSeconds: 0.3 });
  await expect(attempt()).rejects.toThrow("clangd timed out after 0.3 s");
  await expect(attempt()).rejects.toThrow("clangd timed out after 0.3 s");
  await expectToWork();
  const pids = () => clangsOf(editor.agent).map(({ pid }) => pid);
  const before = pids();
  await expect(attempt()).rejects.toThrow("clangd timed out after 0.3 s");
  expect(pids()).toEqual(before);
});

it("holds clangd to the memory limit", async () => {
  const doubling = `#define D(x) x x x x x x x x\n${"D(".repeat(12)};${")".repeat(12)}`;
  const call = editor.client.call("analyze", { ...program(doubling), timeoutSeconds: 60 });
  await expect(call).rejects.toThrow("passed the memory limit of 2 GiB");
  await expectToWork();
});

it("does not read a file without an end", async () => {
  await expect(analyze('#include "/dev/zero"')).rejects.toThrow("not a regular file");
  // Clang goes by the size that the file claims.
  const throughMacro = '#define ZERO "/dev/zero"\n#include ZERO';
  expect(await analyze(throughMacro)).toEqual([]);
  expect(await editor.client.call("preprocess", program(throughMacro))).toEqual({ text: "\n" });
});

it("shares a few processes among many clients, and ends them when the clients go", async () => {
  const agent = await sandbox.serve();
  const clients = await Promise.all(Array.from({ length: MAX_PROCESSES + 2 }, () => agent.connect()));
  await Promise.all(clients.map((client) => expectToWork(client)));
  await until(() => clangsOf(agent).length === MAX_PROCESSES);
  await expectToWork(clients[0]);
  for (const client of clients) client.close();
  await until(() => clangsOf(agent).length === 0);
});

it("leaves no busy clangd or clang behind when the agent is killed", async () => {
  const agent = await sandbox.serve();
  const client = await agent.connect();
  const calls = Promise.allSettled(["analyze", "preprocess"].map((method) => client.call(method, program(ENDLESS))));
  await until(() => clangsOf(agent).filter(({ isBusy }) => isBusy).length === 2);
  const pids = clangsOf(agent).map(({ pid }) => pid);
  agent.child.kill("SIGKILL");
  expect((await calls).map(({ reason }) => reason.kind)).toEqual(["disconnected", "disconnected"]);
  await until(() => !clangProcesses().some(({ pid }) => pids.includes(pid)));
});
