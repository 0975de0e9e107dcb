import { chmodSync, rmSync } from "node:fs";
import { documentOf, encodeLink } from "@clplay/protocol";
import { describe, expect, test } from "vitest";
import { kernel, procFile, sandboxForFile, workersOf } from "../testing/builds.ts";
import { testDevices } from "../testing/harness.ts";

const SECRET = "swordfish";
const sandbox = sandboxForFile();
const secret = sandbox.path("private/secret.h");
const writeSecret = () => sandbox.write({ "private/secret.h": `#error ${SECRET}\n${SECRET}\n` });
writeSecret();

// Where the system refuses user namespaces, `unshare` fails like this one.
sandbox.write({ "refusing/unshare": "#!/bin/sh\nexit 1\n" });
chmodSync(sandbox.path("refusing/unshare"), 0o755);
const NO_NAMESPACES = { PATH: `${sandbox.path("refusing")}:${process.env.PATH}` };

const READS = {
  "an include": (path) => `#include "${path}"`,
  "a macro": (path) => `#define NAME "${path}"\n#include NAME`,
};
/** Only a driver gets a text's line ends as they are. */
const spliced = (path) => `#inc\\\n\rlude "${path}"`;
const assembly = (path) => `__asm__(".include \\"${path}\\"");`;
const PROBES = {
  "a pasted __has_include": (path) => `#define C(a, b) a##b\n#if C(__has_, include)("${path}")\nthere x;\n#endif`,
  "#pragma GCC dependency": (path) => `#pragma GCC dependency "${path}"`,
};

async function start(env) {
  const agent = await sandbox.serve([], { env: { ...env, PRIVATE_SETTING: SECRET } });
  const client = await agent.connect();
  const { pocl, oclgrind } = await testDevices(client);
  let edits = 0;
  const ask =
    (method, device) =>
    (source, trusted, by = client) => {
      // A change to the text, so that no answer comes from a cache.
      const document = documentOf("k.cl", `${source}\n${kernel()}// ${edits++}`);
      return by.call(method, { device: device.id, document, trusted }).then(
        ({ log, diagnostics, text }) => JSON.stringify([log, diagnostics, text]).replace(/tempfile_\w+/g, ""),
        ({ message }) => message,
      );
    };
  const compilers = {
    PoCL: ask("build", pocl),
    Oclgrind: ask("build", oclgrind),
    clangd: ask("analyze", pocl),
    clang: ask("preprocess", pocl),
  };
  return { agent, client, pocl, oclgrind, compilers };
}

const [both, landlockOnly] = [await start({}), await start(NO_NAMESPACES)];
const COMPILERS = Object.keys(both.compilers);

test("doctor says which means the system has", async () => {
  const means = async (env) => (await sandbox.clplay(["doctor", "--json"], { env })).json.confinement;
  expect(await means({})).toEqual({ namespace: true, landlock: true });
  expect(await means(NO_NAMESPACES)).toEqual({ namespace: false, landlock: true });
});

describe.each([
  ["in a namespace", both],
  ["with Landlock alone", landlockOnly],
])("%s", (_, { agent, client, pocl, oclgrind, compilers }) => {
  test.each(COMPILERS)("%s shows a file's text only for a trusted document", async (name) => {
    for (const spell of [...Object.values(READS), ...(name.startsWith("clang") ? [] : [spliced])]) {
      expect(await compilers[name](spell(secret), true)).toContain(SECRET);
      expect(await compilers[name](spell(secret), false)).not.toContain(SECRET);
    }
  });

  test("so does the assembler", async () => {
    const document = documentOf("k.cl", `${assembly(secret)}\n${kernel()}`);
    const outcome = async (trusted) =>
      JSON.stringify(await client.call("run", { device: pocl.id, document, adapt: true, trusted }));
    expect(await outcome(true)).toContain(SECRET);
    expect(await outcome(false)).not.toContain(SECRET);
  });

  test.each(COMPILERS)("%s finds no way round through /proc", async (name) => {
    const { pid } = agent.child;
    const paths = [`${pid}/root${secret}`, `${pid}/cwd/private/secret.h`, `self/root${secret}`, "self/environ"];
    for (const path of paths) expect(await compilers[name](`#include "/proc/${path}"`, false)).not.toContain(SECRET);
  });

  test("an untrusted document with a header builds, runs, is checked, tuned and exported", async () => {
    const files = { "k.cl": `#include "a.h"\n${kernel("k", "o[get_global_id(0)] = A;")}`, "a.h": "#define A 7\n" };
    const document = { version: 1, main: "k.cl", files, tune: { local: [[8], [16]] } };
    const params = { device: pocl.id, document, adapt: true, trusted: false };
    for (const device of [pocl, oclgrind]) {
      const result = await client.call("run", { ...params, device: device.id });
      expect([result.ok, result.buffers.o.values[0]]).toEqual([true, 7]);
    }
    const { buildId } = await client.call("build", params);
    expect((await client.call("binary", { buildId })).bytes.length).toBeGreaterThan(0);
    expect((await client.call("tune", params)).trials.filter(({ message }) => !message).length).toBeGreaterThan(1);
    expect((await client.call("export", params)).text).toContain("#define A 7");
    expect((await client.call("analyze", params)).diagnostics).toEqual([]);
    expect((await client.call("preprocess", params)).text).toContain("= 7;");
  });
});

test.each(COMPILERS)("in a namespace, %s says the same whether a file exists or not", async (name) => {
  const answers = async (trusted) => {
    const all = [];
    for (const spell of [...Object.values(PROBES), READS["a macro"]])
      all.push(await both.compilers[name](spell(secret), trusted));
    return all;
  };
  const [trusted, untrusted] = [await answers(true), await answers(false)];
  rmSync(secret);
  const [trustedWithout, untrustedWithout] = [await answers(true), await answers(false)];
  writeSecret();
  for (const [at, answer] of trusted.entries()) expect(answer).not.toBe(trustedWithout[at]);
  expect(untrusted).toEqual(untrustedWithout);
});

test("with Landlock alone, a file's existence shows, as the docs say", async () => {
  const probe = (path) => landlockOnly.compilers.PoCL(PROBES["a pasted __has_include"](path), false);
  expect(await probe(secret)).toContain("Permission denied");
  expect(await probe(`${secret}.missing`)).not.toContain("Permission denied");
});

test("a page must vouch for its document, and a script need not", async () => {
  const { agent, compilers } = both;
  const page = await agent.connect({ origin: agent.origin });
  const source = READS["an include"](secret);
  expect(await compilers.PoCL(source, undefined)).toContain(SECRET);
  expect(await compilers.PoCL(source, true, page)).toContain(SECRET);
  const refused = await compilers.PoCL(source, undefined, page);
  expect(refused).not.toContain(SECRET);
  expect(refused).toContain("is not trusted");
});

test("an untrusted build never gets a trusted one's answer, and its worker stays warm", async () => {
  const { agent, client, pocl } = both;
  const build = (name, trusted) =>
    client.call("build", { device: pocl.id, document: documentOf("k.cl", kernel(name)), trusted });
  await build("same", true);
  expect((await build("same", false)).cached).toBe(false);
  expect((await build("same", false)).cached).toBe(true);
  const confined = () => workersOf(agent, "pocl").filter((pid) => /NoNewPrivs:\s1\n/.test(procFile(pid, "status")));
  const before = confined();
  await build("next", false);
  expect(before.length).toBeGreaterThan(0);
  expect(confined()).toEqual(expect.arrayContaining(before));
});

test("on the command line, a link is confined until --trust, and can still be given an input", async () => {
  const linkTo = async (source) => `http://localhost/#s=${await encodeLink(documentOf("k.cl", source))}`;
  const hidden = `#define C(a, b) a##b\n#define D(a, b) C(a, b)\nD(__as, D(m, __))(".include \\"${secret}\\"");\n${kernel()}`;
  expect((await sandbox.clplay(["run", await linkTo(hidden)])).stderr).toContain("--trust");
  const include = await linkTo(`#include "${secret}"`);
  expect(JSON.stringify(await sandbox.clplay(["build", include, "--trust"]))).toContain(SECRET);

  sandbox.write({ "x.csv": "1\n2\n3\n" });
  const double = await linkTo("kernel void k(global int *x) { x[get_global_id(0)] *= 2; }");
  const { json } = await sandbox.clplay(["run", double, "--arg", "x=x.csv", "--json"]);
  expect(json.results[0].buffers.x.values).toEqual([2, 4, 6]);
  const withOption = await sandbox.clplay(["build", double, "-d", "oclgrind", `--options=-include ${secret}`]);
  expect([withOption.status, JSON.stringify(withOption).includes(SECRET)]).toEqual([1, false]);
});
