import { readdirSync, readFileSync, statSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { kernel, kernelNames, places, sandboxForFile, startAgent } from "../../testing/builds.ts";

const sandbox = sandboxForFile();
const agent = await startAgent(sandbox);
const { build, client, oclgrind } = agent;

const WARNING = kernel("k", "o[0] = 1 / 0;");
/** Its kernel is called whatever NAME comes to. */
const named = (includes) => `${includes}\n${kernel("NAME")}`;

async function openWorkspace(name) {
  const { id } = await client.call("open", { path: sandbox.path(name) });
  const { document, workspace } = (await client.call("opening", { id })).opening;
  return { document, workspace: workspace.id };
}

describe.each(["pocl", "oclgrind"])("on %s", (driver) => {
  const device = agent[driver];

  test("the compiler's output arrives as log messages ahead of the result", async () => {
    const texts = [];
    const result = await build(device, kernel("k", "oops;"), { on: { log: ({ text }) => texts.push(text) } });
    expect(result).toMatchObject({ ok: false, status: -11, device: device.id });
    expect(texts.join("")).toBe(result.log);
    expect(result.log).toContain("undeclared identifier 'oops'");
  });

  test("no cache gives a stale line or loses a warning", async () => {
    const results = [];
    for (const source of [WARNING, `\n\n${WARNING}`, WARNING]) results.push(await build(device, source));
    expect(results.flatMap(places)).toEqual(["k.cl:1:41 warning", "k.cl:3:41 warning", "k.cl:1:41 warning"]);
    expect(results.map(({ cached }) => cached)).toEqual([false, false, true]);
  });

  test("headers are found in nested folders, through .. and -I, with spaces and accents", async () => {
    const files = {
      "mes sources/k.cl": named('#include "déjà vu/a.h"'),
      "mes sources/déjà vu/a.h": '#include "../../common.h"\n#include <far.h>',
      "common.h": "#define NAME found",
      "tiers é/far.h": "\nint f(void) { return 1 / 0; }",
    };
    const result = await build(device, { main: "mes sources/k.cl", files, options: '-I "tiers é"' });
    expect(kernelNames(result)).toEqual(["found"]);
    expect(places(result)).toContain("tiers é/far.h:2:24 warning");
  });

  test("an include can lead through a folder that holds no header", async () => {
    const result = await build(device, {
      files: { "k.cl": named('#include "sub/../a.h"'), "a.h": "#define NAME found" },
    });
    expect(kernelNames(result)).toEqual(["found"]);
  });

  test("defines with spaces and quotes arrive whole and shift no line", async () => {
    const source = `typedef char ok[(SUM == 3) * (sizeof(TEXT) == 9) * (TWICE(2) == 4) * (Q == 39) * 2 - 1];\n${WARNING}`;
    const defines = { TEXT: String.raw`"a  \"b\" c"`, "TWICE(x)": "(2 * (x))", Q: String.raw`'\''` };
    const result = await build(device, { files: { "k.cl": source }, defines, options: '-D SUM="1 + 2"' });
    expect(places(result)).toEqual(["k.cl:2:41 warning"]);
    const { record } = await client.call("binary", { buildId: result.buildId });
    const { usages, layouts: _, ...brief } = record;
    expect(usages).toBeDefined();
    expect((await client.call("binary", { buildId: result.buildId, brief: true })).record).toEqual(brief);
    expect(record.options).toContain("'-DSUM=1 + 2'");
  });

  test("an option can be limited to one platform", async () => {
    const platformOptions = { pocl: "-DNAME=pocl", Oclgrind: "-DNAME=oclgrind", nvidia: "-cl-nv-maxrregcount=32" };
    expect(kernelNames(await build(device, { files: { "k.cl": named("") }, platformOptions }))).toEqual([driver]);
  });

  test("a source can include itself", async () => {
    const source = `#ifndef NAME\n#define NAME inner\n#include "k.cl"\n#else\n${kernel("NAME")}#endif`;
    expect(kernelNames(await build(device, source))).toEqual(["inner"]);
  });

  test.each([
    ["plain", '#include "name.h"'],
    ["macro", "#define TEXT(x) #x\n#define HEADER(x) TEXT(x.h)\n#include HEADER(name)"],
  ])("a %s include sees the disk's newest header, and an unsaved edit before that", async (kind, includes) => {
    const folder = `${driver} ${kind}`;
    sandbox.write({ [`${folder}/k.cl`]: named(includes), [`${folder}/name.h`]: "#define NAME old" });
    const { document, workspace } = await openWorkspace(`${folder}/k.cl`);
    const names = async (edits?) =>
      kernelNames(await build(device, { files: { "k.cl": document.files["k.cl"], ...edits } }, { workspace }));
    expect(await names()).toEqual(["old"]);
    sandbox.write({ [`${folder}/name.h`]: "#define NAME new" });
    expect(await names()).toEqual(["new"]);
    expect(await names({ "name.h": "#define NAME unsaved" })).toEqual(["unsaved"]);
  });
});

test.each([
  ["an absolute path", (path) => ({ files: { "k.cl": named(`#include "${path}"`) } })],
  ["a macro", (path) => ({ files: { "k.cl": named(`#define H "${path}"\n#include H`) } })],
  ["an option", (path) => ({ files: { "k.cl": named("") }, options: `-include ${path}` })],
])("a header that %s names is never served old", async (_, documentWith) => {
  for (const name of ["before", "after"]) {
    sandbox.write({ header: `#define NAME ${name}` });
    expect(kernelNames(await build(oclgrind, documentWith(sandbox.path("header"))))).toEqual([name]);
  }
});

test("a path with too many .. writes nothing outside the build's folder", async () => {
  sandbox.write({ "climb/a.h": "// é\r\n" });
  const before = statSync(sandbox.path("climb/a.h")).mtimeMs;
  const climb = `${"../".repeat(30)}${sandbox.path("climb").slice(1)}`;
  const result = await build(oclgrind, { files: { "k.cl": `#include "${climb}/a.h"` }, options: `-I ${climb}/made` });
  expect(result.ok).toBe(true);
  expect(readdirSync(sandbox.path("climb"))).toEqual(["a.h"]);
  expect(readFileSync(sandbox.path("climb/a.h"), "utf8")).toBe("// é\r\n");
  expect(statSync(sandbox.path("climb/a.h")).mtimeMs).toBe(before);
});

test("a missing header and a faulty option string are failed builds with their cause", async () => {
  expect(places(await build(oclgrind, '\n#include "gone.h"'))).toEqual(["k.cl:2:10 error"]);
  const { diagnostics } = await build(oclgrind, { files: { "k.cl": "" }, options: '-D A="1' });
  expect(diagnostics[0].message).toContain("never closed");
});

test("a log past its limit is cut off", async () => {
  const { log } = await build(oclgrind, `#warning ${"x".repeat(3000)}\n`.repeat(1500));
  expect(log.slice(4 * 2 ** 20)).toBe("\n[The log is cut off at its limit of 4 MiB.]\n");
});

test("an unknown device, and the binary of a failed build, are not found", async () => {
  await expect(build({ id: "gone" }, "")).rejects.toMatchObject({ kind: "notFound" });
  const { buildId } = await build(oclgrind, "oops");
  await expect(client.call("binary", { buildId })).rejects.toMatchObject({ kind: "notFound" });
});

test("rusticl's cache for launches serves no old header", async () => {
  const env = { OCL_ICD_VENDORS: "/etc/OpenCL/vendors/rusticl.icd", RUSTICL_ENABLE: "llvmpipe", CLPLAY_OCLGRIND: "" };
  const own = await (await sandbox.serve([], { env })).connect();
  const [{ id: device }] = (await own.call("devices", {})).devices;
  const document = { version: 1, main: "k.cl", files: { "k.cl": kernel("NAME") } };
  const options = `-include ${sandbox.path("mesa.h")}`;
  for (const name of ["old", "fresh"]) {
    sandbox.write({ "mesa.h": `#define NAME ${name}\n` });
    const result = await own.call("run", { device, document: { ...document, options }, watch: false, repeats: 0 });
    expect(kernelNames(result.build)).toEqual([name]);
  }
});
