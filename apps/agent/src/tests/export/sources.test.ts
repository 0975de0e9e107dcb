import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { documentWith, expectPass, useExporter, VENDORS } from "../../testing/exporter.ts";

const { sandbox, call, compile, exported, inEachLanguage, script } = useExporter();

/** A document whose kernel must find that an expression has some value. */
const giving = (value, expression, before, more = {}) =>
  documentWith(`${before}\nkernel void k(global int *out) { *out = ${expression}; }`, {
    buffers: { out: { type: "int", expect: { values: [value] } } },
    launches: [{ kernel: "k", global: [1] }],
    ...more,
  });

test("any source stays text", async () => {
  const text = `*/ /* %s %n \\ \\011 " ' """" {x} größe 𝄞 \u202E\t1 ${"é𝄞".repeat(1500)}`;
  const bytes = [...Buffer.from(text)];
  const source = `\uFEFF// ??) ???( */ to_half( struct check\r\nconstant char text[] = "${text.replace(/["\\]/g, "\\$&")}";
    kernel void k(global uchar *out) { out[get_global_id(0)] = text[get_global_id(0)]; } // no line end`;
  const buffers = { out: { type: "uchar", expect: { values: bytes } } };
  const document = documentWith(source, {
    options: "-w",
    buffers,
    launches: [{ kernel: "k", global: [bytes.length] }],
  });
  for (const program of await inEachLanguage(document)) expectPass(program());
});

test("any name stays text", async () => {
  const names = [
    ...[
      "int",
      "main",
      "errno",
      "stdout",
      "linux",
      "EOF",
      "NAN",
      "M_PI",
      "CL_TRUE",
      "cl_khr_icd",
      "st_mtime",
      "__LINE__",
    ],
    ...[
      "values",
      "class",
      "and",
      "buffer",
      '"""{0}',
      "results",
      "to_half",
      "a b",
      "a_b",
      "a-b",
      "a_b_2",
      "1",
      "größe",
      "名",
      "前",
      "*/ %s%n",
      "ends in \\",
    ],
    ...["??/", 'two\n"lines"', "x".repeat(5000)],
  ];
  const main = "é %s ' #{}.cl";
  const source = `typedef struct { int linux, new; float EOF, errno, _padding_0; } buffer;
    kernel void größe(global int *exit, buffer stdin) { *exit += stdin.errno; }`;
  const spec = { type: "int", init: { kind: "values", values: [1] }, expect: { values: [3] } };
  const document = {
    version: 1,
    main,
    files: { [main]: source },
    buffers: Object.fromEntries(names.map((name) => [name, spec])),
    launches: names.map((buffer) => ({ kernel: "größe", global: [1], args: [{ buffer }, { value: { errno: 2 } }] })),
  };
  const { text } = await call("export", document);
  const [, cpp, python] = await inEachLanguage(document);
  for (const program of [compile(text, ["-std=gnu99"]), cpp, python]) {
    const result = program();
    expectPass(result);
    expect(result.stdout.match(/ matches /g)).toHaveLength(names.length);
    expect(result.stdout).toContain(program === python ? "*/ %s%n: 3\n" : "*/ %s%n int[1]: 3\n");
  }
  expect(text).toContain("struct buffer values;");
});

test("defines with spaces and quotes arrive whole", async () => {
  const defines = { SUM: "1 + 2", TEXT: '"a \\"b\\" ??"', "TWICE(x)": "(2 * (x))", LONG: `0${" + 1".repeat(1500)}` };
  const document = giving(6 + 9 + 1500, "TWICE(SUM) + sizeof(TEXT) + LONG", "", { defines });
  expectPass((await exported(document))(VENDORS.pocl));
  expectPass((await script(document))());
});

test("options for one platform apply when the program runs there", async () => {
  const document = giving(
    0,
    "A * 100 + B * 10 + C",
    "#ifdef __FAST_RELAXED_MATH__\n#define C 1\n#else\n#define C 0\n#endif",
    {
      options: "-Werror -DA=1 -DB=1",
      platformOptions: { " POCL": "-DA=2 -DB=2 -cl-fast-relaxed-math", "computing lang": "-DA=3", nvidia: "-nonsense" },
      defines: { B: 4 },
    },
  );
  const run = await exported(document);
  expect(run().stdout).toContain("out int[1]: 140\n");
  expect(run(VENDORS.pocl).stdout).toContain("out int[1]: 341\n");
  const python = await script(document);
  expect([python().stdout, python(VENDORS.pocl).stdout]).toEqual(
    [140, 341].map((value) => expect.stringContaining(`out: ${value}\n`)),
  );
});

test("a program does not run where its sizes would be others", async () => {
  const more = { options: "-DN=1", platformOptions: { pocl: "-DN=2" }, launches: [{ kernel: "k", global: ["N"] }] };
  for (const run of [await exported(giving(1, "N", "", more)), await script(giving(1, "N", "", more))]) {
    expectPass(run());
    expect(run(VENDORS.pocl)).toMatchObject({ status: 1, stderr: expect.stringContaining("N has another value") });
  }
});

test("headers keep their guards, cycles, conditions, names and line numbers", async () => {
  const includes =
    '#include "a.h"\n#include "a.h"\n#include <spaced.h>\n#include NAMED\n#if 0\n#include "absent.h"\n#endif';
  const document = giving(15, "a() + b() + SPACED + COMPUTED", includes, {
    options: '-I "my headers"',
    defines: { NAMED: '"lib/named.h"' },
    files: {
      "a.h": '#pragma once\n#include "lib/b.h"\nint a(void) { return 1; }',
      "lib/b.h": '#ifndef B_H\n#define B_H\n#include "../a.h"\n#warning look\nint b(void) { return 2; }\n#endif',
      "my headers/spaced.h": "#define SPACED 4",
      "lib/named.h": "#define COMPUTED 8",
    },
  });
  const [run, cpp, python] = await inEachLanguage(document);
  sandbox.write({ "a.h": "#error from the working directory" });
  for (const program of [cpp, python])
    expect(program()).toMatchObject({ status: 0, stdout: expect.stringMatching(/PASSED\n$/) });
  for (const vendors of Object.values(VENDORS))
    expect(run(vendors)).toMatchObject({ status: 0, stdout: expect.stringMatching(/lib\/b\.h:4:2.*look/) });
  expect(readdirSync(sandbox.env.TMPDIR).filter((name) => name.startsWith("opencl-"))).toEqual([]);
});

test("a main file may include itself", async () => {
  const source = '#ifdef AGAIN\nkernel void k() {}\n#else\n#define AGAIN\n#include "main.cl"\n#endif';
  expectPass((await exported(documentWith(source, { launches: [{ kernel: "k", global: [1] }] })))());
});

test("each platform's headers are carried, and a failed build prints its log and status", async () => {
  const run = await exported(
    giving(1, "VALUE", "#include <value.h>", {
      platformOptions: { oclgrind: "-I one", pocl: "-I two" },
      files: { "one/value.h": "#define VALUE 1", "two/value.h": "\n#error not here" },
    }),
  );
  expectPass(run());
  expect(run(VENDORS.pocl)).toEqual({
    status: 1,
    stdout: expect.stringMatching(/Build log:.*two\/value\.h:2:2: not here/s),
    stderr: expect.stringContaining("clBuildProgram failed for the program: CL_BUILD_PROGRAM_FAILURE (-11)"),
  });
});

test("headers on disk are carried without their paths", async () => {
  const includes = `#include "../near.h"\n#include <far.h>\n#include "${sandbox.path("private/absolute.h")}"`;
  sandbox.write({
    "project/kernels/doc.clplay.json": giving(7, "NEAR + FAR + ABSOLUTE", includes),
    "project/near.h": "#define NEAR 1",
    "library/far.h": "#define FAR 2",
    "private/absolute.h": "#define ABSOLUTE 4",
  });
  const { stdout } = await sandbox.clplay([
    "export",
    "project/kernels/doc.clplay.json",
    "-I",
    "library",
    "-d",
    "oclgrind",
  ]);
  expect(stdout).not.toMatch(/clplay-test|work\/|project|library|private/);
  expectPass(compile(stdout)());
});

test("a header on disk that only the compiler can find is refused", async () => {
  const source = "#define TEXT(x) #x\n#include TEXT(hidden.h)\nkernel void k() {}";
  sandbox.write({ "computed/main.cl": source, "computed/hidden.h": "" });
  const stderr = expect.stringMatching(/macro names cannot be exported.*hidden\.h/);
  expect(await sandbox.clplay(["export", "computed/main.cl", "-d", "oclgrind"])).toMatchObject({ status: 2, stderr });
});
