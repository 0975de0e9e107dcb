import { once } from "node:events";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import {
  CRASH,
  eventually,
  gate,
  isRunning,
  kernel,
  kernelNames,
  procFile,
  sandboxForFile,
  startAgent,
  workersOf,
} from "../../testing/builds.ts";

const sandbox = sandboxForFile();
const agent = await startAgent(sandbox);
const { build, client, pocl, oclgrind } = agent;

async function expectToBuild(device, name) {
  expect(kernelNames(await build(device, kernel(name)))).toEqual([name]);
}

test("a worker has loaded one vendor's library, and the agent none", async () => {
  await Promise.all([expectToBuild(pocl, "a"), expectToBuild(oclgrind, "a")]);
  const loaded = (pid) =>
    ["libpocl", "liboclgrind", "libOpenCL"].filter((name) => procFile(pid, "maps").includes(name));
  await eventually(() => {
    expect(workersOf(agent, "pocl").map(loaded)).toEqual(Array(2).fill(["libpocl", "libOpenCL"]));
    expect(workersOf(agent, "oclgrind").map(loaded)).toEqual(Array(2).fill(["liboclgrind", "libOpenCL"]));
  });
  expect(loaded(agent.child.pid)).toEqual([]);
});

test("1,500 else-if branches build", async () => {
  const branches = Array.from({ length: 1500 }, (_, at) => `if (o[1] == ${at}) o[0] = ${at};`).join("\nelse ");
  expect(await build(pocl, kernel("long_chain", branches))).toMatchObject({ ok: true });
});

describe("a fault costs one build and names its cause", () => {
  test("a compiler that crashes", async () => {
    const [crashed, beside] = await Promise.all([build(pocl, CRASH), build(pocl, kernel("beside"), { lane: "other" })]);
    expect(crashed).toMatchObject({ ok: false, status: null });
    expect(crashed.diagnostics[0].message).toMatch(/^The driver pocl.icd crashed \(SIG\w+\) while building k.cl/);
    expect(beside.ok).toBe(true);
    await expectToBuild(pocl, "after_crash");
  });

  test("a compiler that hangs", async () => {
    const { diagnostics } = await build(oclgrind, gate(sandbox).source, { timeoutSeconds: 0.5 });
    expect(diagnostics[0].message).toContain("oclgrind timed out after 0.5 s while building k.cl");
    await expectToBuild(oclgrind, "after_hang");
  });

  test("a compiler that takes gigabytes", async () => {
    const { diagnostics } = await build(oclgrind, "constant int huge[] = { [500000000] = 1 };");
    expect(diagnostics[0].message).toContain("passed the memory limit of 2 GiB while building k.cl");
    await expectToBuild(oclgrind, "after_bomb");
  });

  test("an include with no end", async () => {
    expect((await build(oclgrind, '#include "/dev/zero"')).diagnostics[0].message).toContain("not a regular file");
    // Behind a macro it reaches the compiler. Some versions of clang read it as empty, and others until they are stopped.
    const { ok, diagnostics } = await build(oclgrind, '#define ZERO "/dev/zero"\n#include ZERO');
    expect(ok || diagnostics[0].message.includes("memory limit")).toBe(true);
    await expectToBuild(oclgrind, "after_zero");
  });
});

test.each(["cancels", "disconnects"])("a client that %s frees the blocked worker", async (how) => {
  const [{ source, reached }, stop, other] = [gate(sandbox), new AbortController(), await agent.connect()];
  const document = { version: 1, main: "k.cl", files: { "k.cl": source } };
  const ended = other.call("build", { device: oclgrind.id, document }, { signal: stop.signal }).catch((error) => error);
  const pipe = await reached();
  if (how === "cancels") stop.abort();
  else other.close();
  expect((await ended).kind).toBe(how === "cancels" ? "cancelled" : "disconnected");
  await eventually(() => expect(pipe.write(" ")).rejects.toThrow("EPIPE"));
  await pipe.close();
  await expectToBuild(oclgrind, how);
});

describe("the newest edit wins", () => {
  test("a waiting build is replaced, and a slow stale one is killed", async () => {
    const { source, reached } = gate(sandbox);
    const slow = build(oclgrind, source);
    const pipe = await reached();
    const edits = ["one", "two", "three"].map((name) => build(oclgrind, kernel(name)));
    const [first, ...later] = await Promise.allSettled([slow, ...edits]);
    expect([first.reason.kind, later[0].reason.kind]).toEqual(["stale", "stale"]);
    expect(kernelNames(later[2].value)).toEqual(["three"]);
    await eventually(() => expect(pipe.write(" ")).rejects.toThrow("EPIPE"));
    await pipe.close();
  });

  test("undoing to a cached text also ends the stale build", async () => {
    const { source, reached } = gate(sandbox);
    await build(oclgrind, kernel("undone"));
    const slow = build(oclgrind, source).catch((error) => error.kind);
    const pipe = await reached();
    expect(await build(oclgrind, kernel("undone"))).toMatchObject({ cached: true });
    expect(await slow).toBe("stale");
    await pipe.close();
  });
});

test("a build outlasts a rescan, and another document's or device's builds", async () => {
  const { source, reached } = gate(sandbox);
  const { buildId } = await build(oclgrind, kernel("earlier"));
  const held = build(oclgrind, source + kernel("held"));
  const pipe = await reached();
  expect((await client.call("devices", { rescan: true })).devices).toEqual([pocl, oclgrind]);
  await expectToBuild(pocl, "elsewhere");
  expect((await build(oclgrind, kernel("other"), { lane: "other" })).ok).toBe(true);
  await pipe.close();
  expect(kernelNames(await held)).toEqual(["held"]);
  expect(Buffer.from((await client.call("binary", { buildId })).bytes).includes("earlier")).toBe(true);
});

test("killing idle workers loses no binary and no build, even before the agent has noticed", async () => {
  const own = await startAgent(sandbox);
  const { buildId } = await own.build(oclgrind, kernel("kept"));
  // A stopped worker cannot take the jobs that it is sent, just as a dead one cannot.
  const workers = workersOf(own, "oclgrind");
  for (const pid of workers) process.kill(pid, "SIGSTOP");
  const asked = Promise.all([own.client.call("binary", { buildId }), own.build(oclgrind, kernel("next"))]);
  await own.client.call("hello", {});
  for (const pid of workers) process.kill(pid, "SIGKILL");
  const [again, next] = await asked;
  expect(Buffer.from(again.bytes).includes("kept")).toBe(true);
  expect(kernelNames(next)).toEqual(["next"]);
});

test.each(["SIGKILL", "SIGTERM"])("after %s of the agent, blocked workers die and leave no file", async (signal) => {
  const own = await startAgent(sandbox);
  const folders = () => readdirSync(sandbox.env.TMPDIR).filter((name) => name.startsWith(`clplay-${own.child.pid}-`));
  const { source, reached } = gate(sandbox);
  const lost = own.build(pocl, source).catch((error) => error.kind);
  const pipe = await reached();
  const workers = workersOf(own);
  expect(workers).toHaveLength(2);
  expect(statSync(join(sandbox.env.TMPDIR, folders()[0])).mode & 0o777).toBe(0o700);
  own.child.kill(signal);
  await once(own.child, "exit");
  await eventually(() => expect([...workers.filter(isRunning), ...folders()]).toEqual([]));
  expect(await lost).toBe("disconnected");
  await pipe.close();
});
