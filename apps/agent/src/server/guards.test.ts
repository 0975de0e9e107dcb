import { createHash } from "node:crypto";
import { once } from "node:events";
import { chmodSync, readFileSync, statSync } from "node:fs";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { checkAgent, documentOf, encodeLink, limits } from "@clplay/protocol";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { eventually, procFile, sandboxForFile, startAgent, workersOf } from "../testing/builds.ts";
import { PairingCodes } from "./guards/pairing.ts";

const sandbox = sandboxForFile();
const agent = await startAgent(sandbox);
const { port, token, origin } = agent;
const tokenFile = join(sandbox.env.CLPLAY_HOME, "token");

const UPGRADE = {
  connection: "Upgrade",
  upgrade: "websocket",
  "sec-websocket-version": "13",
  "sec-websocket-key": btoa("0123456789abcdef"),
};

/** Always goes to this test's agent, whatever the headers say. */
const ask = (path, headers = {}, method = "GET") =>
  new Promise((resolve, reject) => {
    request({ host: "127.0.0.1", port, path, headers, method, agent: false })
      .on("upgrade", (_, socket) => {
        socket.destroy();
        resolve({ status: 101 });
      })
      .on("response", async (response) =>
        resolve({ status: response.statusCode, headers: response.headers, body: (await response.toArray()).join("") }),
      )
      .on("error", reject)
      .end();
  });
const socketStatus = async (headers, query = `?token=${token}`) =>
  (await ask(`/ws${query}`, { ...UPGRADE, ...headers })).status;

test("the agent listens on each loopback address and no other", () => {
  const suffix = `:${port.toString(16).toUpperCase().padStart(4, "0")}`;
  const addresses = ["tcp", "tcp6"]
    .flatMap((table) => procFile("self", `net/${table}`).split("\n"))
    .map((line) => line.trim().split(/\s+/))
    .filter(([, local, , state]) => state === "0A" && local.endsWith(suffix))
    .map(([, local]) => local.split(":")[0]);
  const hasIpv6 = procFile("self", "net/if_inet6").includes(`${"0".repeat(31)}1`);
  expect(addresses).toEqual(["0100007F", ...(hasIpv6 ? [`${"0".repeat(24)}01000000`] : [])]);
});

test.each([
  ["localhost:1234", true],
  ["127.0.0.1", true],
  ["[::1]:80", true],
  ["site.example", false],
  ["localhost.site.example", false],
  ["127.0.0.1.site.example:80", false],
])("the Host %s is allowed: %s", async (host, isAllowed) => {
  const statuses = [
    (await ask("/", { host })).status,
    (await ask("/proof", { host })).status,
    await socketStatus({ host }),
  ];
  expect(statuses).toEqual(isAllowed ? [200, 200, 101] : [403, 403, 403]);
});

test.each([
  ["http://localhost:1234", 101],
  ["http://localhost:1235", 403],
  ["https://localhost:1234", 403],
  ["http://127.0.0.1:1234", 403],
  ["http://site.example", 403],
  ["null", 403],
])("a socket to localhost:1234 from the Origin %s gets %i", async (from, status) => {
  expect(await socketStatus({ host: "localhost:1234", origin: from })).toBe(status);
});

test("the page allows only its own scripts, no framing and no CORS", async () => {
  const { headers } = await ask("/", { origin: "http://site.example" });
  const hash = createHash("sha256").update("1").digest("base64");
  expect(headers["content-security-policy"].split("; ")).toEqual(
    expect.arrayContaining([
      "default-src 'self'",
      `script-src 'self' 'wasm-unsafe-eval' 'sha256-${hash}'`,
      "frame-ancestors 'none'",
    ]),
  );
  expect(Object.keys(headers).filter((name) => name.startsWith("access-control"))).toEqual([]);
});

test.each(["/../../agent/dist/clplay.js", "/%2e%2e/%2e%2e/agent/dist/clplay.js", "/%"])(
  "%s is not served",
  async (path) => {
    expect((await ask(path)).status).toBe(404);
  },
);

describe("the token", () => {
  test.each(["", "?token=", "?token=wrong"])("a socket at /ws%s is refused", async (query) => {
    expect(await socketStatus({}, query)).toBe(401);
  });

  test("only the user can read its file, and no worker is given it", () => {
    expect(readFileSync(tokenFile, "utf8").trim()).toBe(token);
    expect([tokenFile, sandbox.env.CLPLAY_HOME].map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o700]);
    expect(
      workersOf(agent).map((pid) => (procFile(pid, "cmdline") + procFile(pid, "environ")).includes(token)),
    ).toEqual([false, false]);
  });

  test("it outlasts a restart, unless others could read it; CLPLAY_TOKEN overrides it", async () => {
    const env = { CLPLAY_HOME: sandbox.path("home") };
    const tokenOf = async (more?) => (await sandbox.serve([], { env: { ...env, ...more } })).token;
    const first = await tokenOf();
    expect(await Promise.all([tokenOf(), tokenOf({ CLPLAY_TOKEN: "a b&c" })])).toEqual([first, "a b&c"]);
    chmodSync(sandbox.path("home/token"), 0o644);
    expect(await tokenOf()).not.toBe(first);
  });

  test("the browser's command line has a code, which only our own page can trade, once", async () => {
    sandbox.write({ "bin/xdg-open": `#!/bin/sh\necho "$@" > ${sandbox.path("opened")}\n` });
    chmodSync(sandbox.path("bin/xdg-open"), 0o755);
    await sandbox.clplay(["--port", String(port)], { env: { PATH: sandbox.path("bin") } });
    const pattern = new RegExp(`^http://localhost:${port}/#code=([\\w-]+)\n$`);
    const code = await eventually(() => pattern.exec(readFileSync(sandbox.path("opened"), "utf8"))[1]);
    const trade = (headers?, method = "POST") => ask(`/pair?code=${code}`, headers, method);
    expect(await socketStatus({}, `?token=${code}`)).toBe(401);
    expect([(await trade({ origin: "http://site.example" })).status, (await trade({}, "GET")).status]).toEqual([
      403, 403,
    ]);
    expect(JSON.parse((await trade()).body)).toEqual({ token });
    expect((await trade()).status).toBe(403);
  });

  test("a code expires", () => {
    vi.useFakeTimers();
    onTestFinished(() => vi.useRealTimers());
    const codes = new PairingCodes();
    const code = codes.issue();
    vi.advanceTimersByTime(limits.pairingSeconds * 1000);
    expect(codes.redeem(code)).toBe(false);
  });
});

describe("a second clplay", () => {
  const second = (args, options?, at = port) => sandbox.clplay([...args, "--port", String(at), "--no-open"], options);
  const latest = async () => (await agent.client.call("opening", {})).opening;

  test("hands its file to the running agent, whose page hears of it", async () => {
    const heard = [];
    agent.client.call("openings", {}, { on: { opened: ({ name }) => heard.push(name) } }).catch(() => {});
    sandbox.write({ "mine.cl": "// mine" });
    expect(await second(["mine.cl", "-D", "N=2"])).toMatchObject({
      status: 0,
      stdout: `clplay is already running at ${agent.url}\n`,
    });
    expect(await latest()).toMatchObject({
      document: { files: { "mine.cl": "// mine" } },
      fromLink: false,
      overrides: { defines: { N: "2" } },
    });
    expect(heard).toEqual(["mine.cl"]);
  });

  test("hands over --source with its -I folders", async () => {
    await second(["--source", "// typed", "-I", "inc"]);
    expect(await latest()).toMatchObject({
      document: documentOf("kernel.cl", "// typed"),
      overrides: { options: `-I${sandbox.path("inc")}` },
    });
  });

  test("marks a link as one, also on standard input", async () => {
    const link = (name) => encodeLink(documentOf(name, ""), origin);
    await second([await link("a.cl")]);
    expect(await latest()).toMatchObject({ name: "a.cl", fromLink: true });
    await second(["-"], { input: await link("b.cl") });
    expect(await latest()).toMatchObject({ name: "b.cl", fromLink: true });
  });

  test("says so when the port's agent has another token", async () => {
    expect(await checkAgent(origin, "other")).toEqual({ kind: "otherToken" });
    const { status, stderr } = await second([], { env: { CLPLAY_TOKEN: "other" } });
    expect([status, stderr]).toEqual([2, expect.stringContaining("taken by a clplay with another token")]);
  });

  test.each([
    ["knows nothing of clplay", async () => "hello"],
    ["passes on the real agent's proof", async (url) => (await ask(url)).body],
    [
      "passes on the proof with its own port",
      async (url, own) => JSON.stringify({ ...JSON.parse((await ask(url)).body), port: own }),
    ],
  ])("never sends the token to a program that %s", async (_, answer) => {
    const seen = [];
    const impostor = createServer(async (incoming, response) => {
      seen.push(incoming.url);
      response.end(await answer(incoming.url, incoming.socket.localPort));
    }).listen(0, "127.0.0.1");
    await once(impostor, "listening");
    onTestFinished(() => impostor.close());
    const { status, stderr } = await second([], {}, impostor.address().port);
    expect([status, stderr]).toEqual([2, expect.stringMatching(/Port \d+ is taken .* --port 0/)]);
    expect(seen).toEqual([expect.stringMatching(/^\/proof\?nonce=[\da-f-]+$/)]);
  });
});
