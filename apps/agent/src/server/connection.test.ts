import { execFile } from "node:child_process";
import { on, once } from "node:events";
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { documentOf, errorCodes, limits, socketUrl } from "@clplay/protocol";
import { expect, onTestFinished, test } from "vitest";
import { WebSocket } from "ws";
import { eventually, kernel, procFile, sandboxForFile, startAgent } from "../testing/builds.ts";
import { repository } from "../testing/harness.ts";

const sandbox = sandboxForFile();
const agent = await startAgent(sandbox);
const message = (fields) => JSON.stringify({ jsonrpc: "2.0", ...fields });

async function rawSocket({ origin, token } = agent) {
  const socket = new WebSocket(socketUrl(origin, token)).on("error", () => {});
  const messages = on(socket, "message");
  await once(socket, "open");
  onTestFinished(() => socket.terminate());
  const exchange = async (frame) => {
    socket.send(frame);
    return JSON.parse((await messages.next()).value[0]);
  };
  return { socket, exchange };
}

const buildOf = (document) => message({ id: 1, method: "build", params: { device: "d", document } });

test.each([
  ["text that is not JSON", "{", null, "parse", "not JSON"],
  ["a short binary frame", Buffer.from([9, 0, 0, 0, 1]), null, "parse", "shorter than its header"],
  ["a batch", "[]", null, "invalidRequest", "one JSON-RPC object"],
  ["no version", '{"id":1,"method":"hello"}', 1, "invalidRequest", '"jsonrpc": "2.0"'],
  ["no method", message({ id: "a" }), "a", "invalidRequest", "needs a method"],
  ["an unknown method", message({ id: 1, method: "toString" }), 1, "unknownMethod", "toString"],
  ["a missing parameter", message({ id: 1, method: "binary" }), 1, "invalidParams", "buildId"],
  ["a hostile file name", buildOf(documentOf("../k.cl", "")), 1, "invalidParams", "relative path"],
  ["a path on disk", buildOf(documentOf("k.cl", { path: "k.cl" })), 1, "invalidParams", "command line"],
  ["deep nesting", buildOf(JSON.parse("[".repeat(500) + "]".repeat(500))), 1, "limit", "nesting"],
])("%s gets an error, and the socket still works", async (_, frame, id, kind, text) => {
  const { exchange } = await rawSocket();
  expect(await exchange(frame)).toEqual({
    jsonrpc: "2.0",
    id,
    error: { code: errorCodes[kind], message: expect.stringContaining(text) },
  });
  expect((await exchange(message({ id: 2, method: "hello" }))).result.protocol).toBe(1);
});

test("requests in flight are limited, an id serves one at a time, and a cancel frees its place", async () => {
  const { socket, exchange } = await rawSocket();
  for (let id = 0; id < limits.jobsPerClient; id++) socket.send(message({ id, method: "openings" }));
  expect((await exchange(message({ id: "more", method: "hello" }))).error.message).toContain("128 requests in flight");
  expect((await exchange(message({ id: 0, method: "hello" }))).error.message).toContain("still open");
  const cancel = message({ method: "cancel", params: { request: 5 } });
  expect(await exchange(cancel)).toMatchObject({ id: 5, error: { code: errorCodes.cancelled } });
  socket.send(cancel);
  expect(await exchange(message({ id: "more", method: "hello" }))).toMatchObject({ id: "more", result: {} });
});

test("a frame over the limit closes the socket with 1009", async () => {
  const { socket } = await rawSocket();
  socket.send(Buffer.alloc(limits.frameBytes + 1));
  expect(await new Promise((resolve) => socket.on("close", resolve))).toBe(1009);
});

test.each([
  ["large answers", (socket, id) => socket.send(message({ id, method: "opening" })), 4],
  ["pongs", (socket) => socket.ping(Buffer.alloc(125)), 20_000],
])("a client that does not read its %s is dropped, and others are served", async (_, ask, atATime) => {
  await agent.client.call("open", { document: documentOf("big.cl", " ".repeat(8 * 2 ** 20)) });
  const { socket } = await rawSocket();
  socket.pause();
  let id = 0;
  await eventually(() => {
    if (socket.bufferedAmount === 0) for (let count = 0; count < atATime; count++) ask(socket, id++);
    expect(socket.readyState).not.toBe(WebSocket.OPEN);
  });
  expect((await agent.client.call("hello", {})).protocol).toBe(1);
});

async function largeBuffer(own) {
  const buffers = { o: { type: "int", count: limits.readBytes / 4 } };
  const document = { ...documentOf("k.cl", kernel()), buffers, launches: [{ kernel: "k", global: [1] }] };
  const { runId } = await own.client.call("run", { device: own.pocl.id, document, repeats: 0 });
  return { runId, buffer: "o", first: 0, count: buffers.o.count };
}

test("120 large reads whose answers are not taken stay within the bound", async () => {
  const own = await startAgent(sandbox);
  const params = await largeBuffer(own);
  const peakBytes = () => Number(/VmHWM:\s*(\d+)/.exec(procFile(own.child.pid, "status"))[1]) * 1024;
  const before = peakBytes();
  const { socket } = await rawSocket(own);
  socket.pause();
  for (let id = 0; id < 120; id++) socket.send(message({ id, method: "read", params }));
  await eventually(() => {
    socket.send(message({ method: "cancel" }));
    expect(socket.readyState).not.toBe(WebSocket.OPEN);
  });
  expect((await own.client.call("hello", {})).protocol).toBe(1);
  // Each answer is copied into its frame, and the first copy waits for the collector. All 120 would take 15 times it.
  expect(peakBytes() - before).toBeLessThan(3 * limits.unsentBytes);
});

test("a client that takes its answers may ask for more than the bound at once", async () => {
  const params = await largeBuffer(agent);
  const read = async () => (await agent.client.call("read", params)).bytes.length;
  expect(await Promise.all(Array.from({ length: 12 }, read))).toEqual(Array(12).fill(limits.readBytes));
});

test("the client in docs/protocol.md builds a kernel and saves its binary", async () => {
  const [, code] = /```js\n(.*?)```/s.exec(readFileSync(join(repository, "docs/protocol.md"), "utf8"));
  sandbox.write({ "client.mjs": code, "k.cl": kernel("from_docs") });
  symlinkSync(join(repository, "node_modules"), sandbox.path("node_modules"));
  const { stdout } = await promisify(execFile)(process.execPath, ["client.mjs", agent.url, "k.cl"], {
    cwd: sandbox.cwd,
  });
  expect(stdout).toContain("from_docs");
  expect((await sandbox.clplay(["build", "kernel.bin", "--json"])).json.results[0].kernels[0].name).toBe("from_docs");
});
