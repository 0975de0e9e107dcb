import { once } from "node:events";
import { symlinkSync } from "node:fs";
import { afterAll, afterEach, beforeAll, describe, expect, it } from "vitest";
import { CRASH } from "../../testing/builds.ts";
import { Sandbox } from "../../testing/harness.ts";
import { kernel } from "../../testing/language.ts";
import { startEditor, withEdits } from "../../testing/lsp-client.ts";

const POCL = "Portable Computing Language";
const sandbox = new Sandbox();
const trusted = { trustedFolders: [sandbox.path("top")] };
const editor = await startEditor(sandbox, "top", trusted);
afterEach(() => {
  editor.close();
  editor.configure(trusted);
});
afterAll(() => sandbox.dispose());

const write = (folder, files) =>
  sandbox.write(Object.fromEntries(Object.entries(files).map(([name, text]) => [`top/${folder}/${name}`, text])));
const expectProblems = (name, ...patterns) =>
  editor.until(() => expect(editor.problems(name)).toEqual(patterns.map((pattern) => expect.stringMatching(pattern))));

describe("diagnostics", () => {
  it("come from clangd and then the driver, follow headers, saved or not, and outlast a crash", async () => {
    write("live", {
      "k.cl": `#include "f.h"\n${kernel("o[0] = F;")}`,
      "f.h": "#define G 1\n",
      "host.h": "#include <stdio.h>\n",
    });
    const [main, header, missing] = ["top/live/k.cl", "top/live/f.h", `^4 ${POCL}: use of undeclared identifier 'F'`];
    editor.set(main);
    await expectProblems(main, missing);
    editor.published.clear();
    editor.set(header, "#define F 1\nint f(void) { return zz; }\n");
    await expectProblems(header, `^2 ${POCL}: .*'zz'`);
    expect(editor.published.get(header).flat()[0].source).toBe("clangd");
    editor.close(header);
    await expectProblems(main, missing);
    expect(editor.problems(header)).toEqual([]);
    write("live", { "f.h": "#define F 1\n#warning From disk\n" });
    await expectProblems(header, `^2 ${POCL}: From disk$`);

    editor.set(main, `#ifdef POCL_DEVICE_ADDRESS_BITS\n${CRASH}#endif\n`);
    await expectProblems(main, `^1 ${POCL}: The driver pocl.icd crashed`);
    editor.set(main, `\uFEFF/* 😀 */ constant int a = zz;\r\n`);
    await expectProblems(main, `^1 ${POCL}: .*'zz'`);
    expect(editor.published.get(main).at(-1)[0].range.start).toEqual({ line: 0, character: 27 });

    expect(await editor.ask("hover", "top/live/host.h")).toBeNull();
    expect(editor.published.has("top/live/host.h")).toBe(false);
    editor.set("untitled:Untitled-1", "constant int a = yy;");
    await expectProblems("untitled:Untitled-1", `^1 ${POCL}: .*'yy'`);
  });

  it("take the set-up from the settings, or from a document that names the file", async () => {
    const main = "top/setup/src/k.cl";
    const tests = ["A == 1", "A == 2", "B == 3", "defined FIRST", "defined SECOND"];
    write("setup", {
      "src/k.cl": `#include <i.h>\n${tests.map((test) => `#if ${test}\n#warning ${test}\n#endif\n`).join("")}`,
      "inc/i.h": "",
      "first.cl": "#define FIRST",
      "second.cl": "#define SECOND",
    });
    editor.configure({
      ...trusted,
      options: "-DA=1",
      defines: { B: 3 },
      include: ["setup/inc"],
      prelude: ["setup/first.cl"],
    });
    editor.set(main);
    await expectProblems(main, `${POCL}: A == 1`, "B == 3", "FIRST");
    const files = { "main.cl": { path: "src/k.cl" }, "p.cl": { path: "second.cl" } };
    write("setup", {
      "run.clplay.json": {
        version: 2,
        main: "main.cl",
        files,
        prelude: ["p.cl"],
        options: "-DA=2",
        device: { platform: "Oclgrind" },
      },
    });
    await expectProblems(main, "Oclgrind: A == 2", "B == 3", "SECOND");
    expect(await editor.ask("clplay/commandLine", main)).toEqual([
      sandbox.path("top/setup/run.clplay.json"),
      "--define=B=3",
      `--include=${sandbox.path("top/setup/inc")}`,
    ]);
    editor.configure({ ...trusted, device: "nothing" });
    await expectProblems(main, '^1 clplay: No device fits "nothing"');
    editor.configure({ optoins: "-w" });
    await editor.until(() => expect(editor.messages.at(-1)).toContain("optoins"));
  });

  it("guard a folder that is merely open", async () => {
    const main = "top/stranger/k.cl";
    sandbox.write({ "secret/s.h": "#error Secret\n", "secret/p.cl": "#error Secret\n" });
    const files = { "k.cl": { path: "k.cl" }, "p.cl": { path: "../../secret/p.cl" } };
    const options = `-DA=1 -I ../../secret -include ${sandbox.path("secret/s.h")}`;
    write("stranger", {
      "k.cl": '#include "../shared.h"\n#if A\n#warning Kept\n#endif\n',
      "../shared.h": "",
      "k.clplay.json": { version: 2, main: "k.cl", files, prelude: ["p.cl"], options },
    });
    symlinkSync(sandbox.path("secret/s.h"), sandbox.path("top/stranger/link.h"));
    editor.configure({});
    editor.set(main);
    const notices = [
      "^1 clplay: .*p.cl is left out.*trustedFolders",
      "^1 clplay: .*left out.*: -include .* -I ../../secret",
    ];
    await expectProblems(main, ...notices, `^3 ${POCL}: Kept`);
    for (const name of ["link.h", "../../secret/s.h", sandbox.path("secret/s.h")]) {
      editor.set(main, `#include "${name}"\n`);
      await expectProblems(main, ...notices, `^1 ${POCL}: [^]*${name}[^]*trustedFolders`);
    }
    expect(JSON.stringify([...editor.published])).not.toContain("Secret");
    write("stranger", { "k.clplay.json": "{" });
    editor.configure(trusted);
    await expectProblems(main, "k.clplay.json is not JSON", `${POCL}: s.h:1: Secret`);
  });
});

describe("rename", () => {
  const SHARED = [
    "/* é😀 */ typedef struct { real mass; real x; } Body; // a Body",
    "#define WEIGHT(b) (scale((b).mass))",
    "real scale(real v) { return v; }",
    "#ifdef OTHER_VENDOR",
    "real twice(real v) { return scale(v) * 2; }",
    "#endif",
    "",
  ].join("\r\n");
  const A = `typedef float real;\n#include "lib/outer.h"\nreal f(Body b)\n{\n    float4 v = b.x;\n    return scale(v.x);\n}\n${kernel("Body b; int scale = 1; o[0] = scale;")}`;
  const B = `R"CL(\ntypedef float real;\n#include "lib/body.h"\n${kernel('Body b; o[0] = WEIGHT(b); printf("scale");')})CL"\n`;
  beforeAll(() =>
    write("rename", {
      "lib/body.h": SHARED,
      "lib/outer.h": '#pragma once\n#include "body.h"\n',
      "a.cl": A,
      "b.cl": B,
      "apart.cl": "float scale(float v) { return v; }\n",
    }),
  );
  const [a, b, shared] = ["a.cl", "b.cl", "lib/body.h"].map((name) => `top/rename/${name}`);

  it("covers the programs that share a header, macros and other branches, and nothing else", async () => {
    editor.set(a);
    await expectProblems(a);
    expect(await editor.rename(a, "sca§le(v.x)", "grow")).toEqual({
      [a]: A.replace("scale(v.x)", "grow(v.x)"),
      [shared]: SHARED.replaceAll("scale", "grow"),
    });
    expect(await editor.rename(shared, "} §Body", "Star")).toEqual({
      [a]: A.replaceAll("Body", "Star"),
      [b]: B.replace("Body", "Star"),
      [shared]: SHARED.replace("Body", "Star"),
    });
    expect(await editor.rename(a, "b.§x", "east")).toEqual({
      [a]: A.replace("b.x", "b.east"),
      [shared]: SHARED.replace("real x", "real east"),
    });
    expect(await editor.rename(a, "int §scale", "n")).toEqual({
      [a]: A.replace("scale = 1; o[0] = scale", "n = 1; o[0] = n"),
    });
    expect(await editor.rename(shared, "WEIGHT(§b)", "one")).toEqual({ [shared]: SHARED.replaceAll("(b)", "(one)") });
    expect(Object.keys(await editor.rename(a, "float §real", "number")).sort()).toEqual([a, b, shared]);
    const uses = await editor.ask("references", shared, "§WEIGHT", { context: { includeDeclaration: false } });
    expect(editor.places(uses)).toEqual([`${b}:6`]);
  });

  it("covers a prelude's users, and says what it leaves", async () => {
    const files = { "k.cl": { path: "k.cl" }, "p.cl": { path: "p.cl" } };
    write("prelude", {
      "p.cl": "#ifndef N\n#define N 4\n#endif\n",
      "k.cl": kernel("o[0] = N;"),
      "k.clplay.json": { version: 2, main: "k.cl", files, prelude: ["p.cl"], launches: [{ kernel: "k" }] },
    });
    expect(await editor.rename("top/prelude/p.cl", "define §N", "COUNT")).toEqual({
      "top/prelude/p.cl": "#ifndef COUNT\n#define COUNT 4\n#endif\n",
      "top/prelude/k.cl": kernel("o[0] = COUNT;"),
    });
    await editor.rename("top/prelude/k.cl", "void §k", "fill");
    expect(editor.messages.at(-1)).toContain("k.clplay.json has a kernel or an argument called k");
  });

  it("is refused where any build of a document has the old or the new name among its defines", async () => {
    const macros = ["PLAIN", "VENDOR", "CASE", "SWEPT", "REFERENCE", "FREE"];
    write("defined", {
      "k.cl": `${macros.map((name) => `#ifndef ${name}\n#define ${name} 1\n#endif\n`).join("")}int helper(void) { return 1; }\n${kernel("o[0] = 1;")}`,
      "k.clplay.json": {
        version: 2,
        main: "k.cl",
        files: { "k.cl": { path: "k.cl" } },
        defines: { PLAIN: 2, SIZE: 8 },
        platformOptions: { absent: "-DVENDOR=2" },
        tune: { defines: { SWEPT: [1, 2] } },
        buffers: { o: { expect: { reference: [{ kernel: "k" }], defines: { REFERENCE: 2 } } } },
        cases: [{ name: "a", defines: { CASE: "helper()" } }],
      },
    });
    const main = "top/defined/k.cl";
    for (const piece of [...macros.slice(0, -1).map((name) => `define §${name}`), "§helper"])
      await expect(editor.rename(main, piece, "other"), piece).rejects.toThrow("defined/k.clplay.json use it too");
    await expect(editor.rename(main, "define §FREE", "SIZE")).rejects.toThrow("k.clplay.json use SIZE");
    await editor.rename(main, "void §k", "fill");
    expect(editor.messages.at(-1)).toContain("has a kernel or an argument called k");
  });

  it("is refused where it could change a program", async () => {
    write("refused", { "old.h": Buffer.from("// é\nint old(void) { return 1; }\n", "latin1") });
    const main = "top/refused/k.cl";
    const source = `#include "old.h"\n#define CALL(x) x##_f()\n#define AT o[i]\nint one_f(void) { return old(); }\nvoid g(global int *o) { int i = 0; AT = 1; }\n`;
    editor.set(
      main,
      source + kernel("int i = get_global_id(0), j = 2; AT = CALL(one); { int inner = 1; o[j] = inner; }"),
    );
    for (const [piece, newName, why] of [
      ["§one_f", "two_f", "k.cl:8 would then have this"],
      ["int §i = 0", "at", "i at refused/k.cl:3:14 may be another one"],
      ["int §inner", "j", "j is already used at refused/k.cl:8"],
      ["int §inner", "CALL", "CALL is already used at refused/k.cl:2"],
      ["§one_f", "g", "g is already used at refused/k.cl:5"],
      ["define §CALL", "inner", "inner is already used"],
      ["int §inner", "float4", "is a name of OpenCL C"],
      ["define §CALL", "cl_khr_fp16", "is a name of OpenCL C"],
      ["int §inner", "a b", "is not a name"],
      ["§get_global_id", "id", "not written in your files"],
      ["§old()", "fresh", "old.h is not UTF-8"],
    ])
      await expect(editor.rename(main, piece, newName), piece).rejects.toThrow(why);
  });
});

it("formats by the folder's style, and keeps line ends, a BOM and a host's wrapper", async () => {
  write("format", {
    "own/.clang-format": "BasedOnStyle: LLVM\nIndentWidth: 3\nAllowShortFunctionsOnASingleLine: None\n",
  });
  async function formatted(name, text) {
    editor.set(`top/format/${name}`, text);
    return withEdits(text, await editor.ask("formatting", `top/format/${name}`));
  }
  const [tight, neat] = ["kernel void k(global int*o){o[0]=1;}\n", kernel("o[0] = 1;")];
  const saved = (text) => `\uFEFF/* 😀 */ ${text}`.replaceAll("\n", "\r\n");
  expect(await formatted("k.cl", saved(tight))).toBe(saved(neat));
  expect(await formatted("k.cl", `const char *s = R"CL(\n${tight})CL";\n`)).toBe(
    `const char *s = R"CL(\n${neat})CL";\n`,
  );
  expect(await formatted("k.cl", `STRINGIFY(\n${tight})\n`)).toBe(`STRINGIFY(\n${neat})\n`);
  write("format", { "odd/.clang-format": "NoSuchKey: 1\n" });
  await expect(formatted("odd/k.cl", tight)).rejects.toThrow("cannot read the folder's .clang-format");
  const includes = '#include "b.h"\n#include "a.h"\n';
  expect(await formatted("own/k.cl", includes + tight)).toBe(
    `${includes}kernel void k(global int *o) {\n   o[0] = 1;\n}\n`,
  );
});

it("works without clangd, and ends with its editor", async () => {
  const bare = await startEditor(sandbox, "top/bare", trusted, { env: { CLPLAY_CLANGD: "" } });
  bare.set("top/bare/k.cl", kernel("o[0] = get_glob;"));
  const { items } = await bare.ask("completion", "top/bare/k.cl", "get_glob§");
  expect(items.map(({ label }) => label)).toContain("get_global_id");
  await bare.until(() => expect(bare.problems("top/bare/k.cl")).toEqual([expect.stringContaining(`3 ${POCL}`)]));
  expect(bare.messages).toEqual([expect.stringContaining("clangd was not found")]);
  await bare.connection.sendRequest("shutdown");
  bare.connection.sendNotification("exit");
  expect(await once(bare.child, "exit")).toEqual([0, null]);
});
