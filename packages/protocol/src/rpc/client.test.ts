import { expect, test } from "vitest";
import { Client, documentOf, limits } from "../index.ts";

/** Lets a test play an agent that misbehaves. */
async function connect() {
  const sent = [];
  const socket = Object.assign(new EventTarget(), { send: (frame) => sent.push(JSON.parse(frame)) });
  const emit = (type, fields?) => socket.dispatchEvent(Object.assign(new Event(type), fields));
  const connecting = Client.connect(socket);
  emit("open");
  const answer = (message) => emit("message", { data: JSON.stringify({ jsonrpc: "2.0", ...message }) });
  return { client: await connecting, sent, emit, answer };
}

const build = { device: "d", document: documentOf("k.cl", "") };

test("a result that breaks its schema fails the request", async () => {
  const { client, answer } = await connect();
  const call = client.call("hello", {});
  answer({ id: 1, result: { protocol: "one" } });
  await expect(call).rejects.toThrow("The agent's answer to hello is not valid. protocol");
});

test("an event that breaks its schema fails and cancels the request", async () => {
  const { client, answer, sent } = await connect();
  const call = client.call("build", build, { on: { log: () => {} } });
  answer({ method: "log", params: { request: 1, text: 5 } });
  await expect(call).rejects.toThrow("The agent's log message is not valid");
  expect(sent.at(-1)).toMatchObject({ method: "cancel", params: { request: 1 } });
});

test("a lost connection ends open and later requests", async () => {
  const { client, emit } = await connect();
  const call = client.call("hello", {});
  emit("close");
  await expect(call).rejects.toMatchObject({ kind: "disconnected" });
  await expect(client.call("hello", {})).rejects.toMatchObject({ kind: "disconnected" });
});

test("a message is measured in bytes, and one over the limit is not sent", async () => {
  const { client, sent } = await connect();
  await expect(client.call("info", { device: "é".repeat(limits.frameBytes / 2) })).rejects.toThrow("96 MiB");
  expect(sent).toEqual([]);
});
