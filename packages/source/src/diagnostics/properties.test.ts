import { diagnosticSchema } from "@clplay/protocol";
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { diagnose, kernelResources, OclgrindReports } from "./index.ts";
import { deviceWith, failedBuild, marked, sourcesOf } from "./testing/helpers.ts";

const LOG_PIECES = [
  ...["\n", "\r\n", " ", "\t", ":", ": ", "1", "0", "9999999999", "^", "~", "'", '"', "/", "../", "\\", "\ud800", "é"],
  ...[
    "error: ",
    "warning: ",
    "note: ",
    "<kernel>",
    "inc0/h.h",
    "__proto__",
    ":1:1",
    ":2:3: error: ",
    "\n1:1:1: error: ",
  ],
  ...[" <Spelling=", ">: ", "In file included from ", '", line 1: error: ', "    1 | ", "ptxas ", "ptxas info    : "],
  ...["Cannot find symbol ", " in kernel library", "JIT session error: Symbols not found: [ ", "_Z9", "<U+FFFFF>"],
  ...["use of undeclared identifier '", "' file not found", "Invalid build option: ", "a: ", "(file="],
  ...["\nInvalid read\n\tKernel: k", "\n\tAt line 1 (column 2) of input.cl:\n", "OCLGRIND FATAL ERROR"],
];
const SOURCE_PIECES = [
  ...["\n", "\r", " ", "#", "#line 1\n", '# 2 "h.h"\n', "#if 0\n", "#endif\n", "/*", "*/", "//", '"', "'", "\\", '\\"'],
  ...["a", "1", "{", "é", "😀", "\u200b", "\udc00"],
];

const textOf = (pieces) =>
  fc
    .array(fc.oneof({ weight: 9, arbitrary: fc.constantFrom(...pieces) }, fc.string({ unit: "binary" })), {
      size: "medium",
    })
    .map((parts) => parts.join(""));

function readEveryWay(log, sources, status = -11, options = "") {
  const reports = new OclgrindReports(sources);
  reports.push(log);
  kernelResources(log);
  const built = diagnose({ log, status, call: "clBuildProgram", options }, sources, deviceWith());
  return { built, all: [...built, ...reports.diagnostics()] };
}

test("any log gives valid diagnostics that agree with the status and lie inside their files", () => {
  const source = textOf(SOURCE_PIECES);
  const log = textOf(LOG_PIECES);
  const property = fc.property(log, source, source, fc.boolean(), fc.constantFrom(0, -11, -43), (...drawn) => {
    const [text, main, header, wrapped, status] = drawn;
    const sources = sourcesOf({ "main.cl": main, "h.h": header }, { wrapped });
    const { built, all } = readEveryWay(text, sources, status, header);
    expect(built.some(({ severity }) => severity === "error")).toBe(status !== 0);
    for (const diagnostic of all) {
      const { file, line, column = 1, endColumn = column } = diagnosticSchema.parse(diagnostic);
      if (line === undefined || !Object.hasOwn(sources.files, file)) continue;
      expect(column).toBeGreaterThan(0);
      expect(endColumn).toBeLessThanOrEqual(sources.files[file].split(/\r\n|\r|\n/)[line - 1].length + 1);
    }
  });
  fc.assert(property, { seed: 3, numRuns: 2000 });
});

test("a byte column leads to the same text as it does in UTF-8", () => {
  const property = fc.property(fc.string({ unit: "grapheme", size: "large" }), (comment) => {
    const before = `/* ${comment.replace(/[\r\n]/g, "")} */ `;
    const sources = sourcesOf(`${before}zz;`);
    const [error] = failedBuild(`<kernel>:1:${Buffer.byteLength(before) + 1}: error: x`, sources);
    expect([error.column, marked(error, sources)]).toEqual([before.length + 1, "zz"]);
  });
  fc.assert(property, { seed: 3 });
});

// Quadratic work on these sizes takes minutes or hours, so the runner's time-out would catch it.
describe("work is linear", () => {
  const fill = (piece, length) => piece.repeat(Math.ceil(length / piece.length));

  test("in a log that repeats anything, after any start", () => {
    const piece = fc.constantFrom(...LOG_PIECES);
    const property = fc.property(piece, piece, piece, (start, first, second) => {
      const { built } = readEveryWay(`${start}${fill(first + second, 2 ** 20)}!\n`, sourcesOf("a"));
      expect(built.length).toBeLessThanOrEqual(1000);
    });
    fc.assert(property, { seed: 3, numRuns: 40 });
  });

  test.each([
    ["a caret line that ends badly", "x\n^", "~"],
    ["spaces", "", " "],
    ["digits", "error: :", "1"],
    ["places with no severity", "", ":1:1"],
    ["spellings that never close", "error: a:1:1", " <Spelling=a:1:1"],
    ["a deep path", "", "/inc0/..", ":1:1: error: x"],
    ["a wrapped message", '"a", line 1: error: x', "\n  more"],
    ["an include stack", "", "In file included from 1:1:\n", "1:1:1: error: x"],
    ["notes", "1:1:1: error: x\n", "1:1:1: note: x\n"],
    ["missing symbols", "JIT session error: Symbols not found: [", " symbol,", "]"],
  ])("in megabytes of %s", (_, start, piece, end = "!") => {
    const { built } = readEveryWay(`${start}${fill(piece, 2 ** 21)}${end}\n`, sourcesOf("a"));
    expect(built[0].severity).toBe("error");
    expect(JSON.stringify(built).length).toBeLessThan(2 ** 19);
  });

  test.each(SOURCE_PIECES)("in a source that repeats %j", (piece) => {
    const log = "1:1:200000: error: use of undeclared identifier 'b'\nCannot find symbol b in kernel library\n";
    const diagnostics = failedBuild(log.repeat(500), sourcesOf(`${fill(piece, 2 ** 18)}\n#line 7\né`), deviceWith());
    expect(diagnostics).toHaveLength(1000);
  });

  test("in characters read, for many errors on one long line", () => {
    const length = 200_000;
    const log = Array.from({ length: 900 }, (_, index) => `1:1:${2 * length - index * 400 - 1}: error: x\n`).join("");
    const original = String.prototype.codePointAt;
    let reads = 0;
    // A spy would keep every call.
    String.prototype.codePointAt = function (index) {
      reads++;
      return original.call(this, index);
    };
    try {
      expect(failedBuild(log, sourcesOf("é".repeat(length)))[1].column).toBe(length - 200);
    } finally {
      String.prototype.codePointAt = original;
    }
    expect(reads).toBeGreaterThan(length);
    expect(reads).toBeLessThan(3 * length);
  });

  test("in passes over the source, however many errors there are", () => {
    const source = `#line 5\n${"é zz;\n".repeat(1000)}`;
    const passes = (errors) => {
      const split = vi.spyOn(String.prototype, "split");
      failedBuild("1:5:4: error: use of undeclared identifier 'zz'\n".repeat(errors), sourcesOf(source));
      const count = split.mock.contexts.filter((text) => text.length === source.length).length;
      split.mockRestore();
      return count;
    };
    expect(passes(1)).toBeGreaterThan(0);
    expect(passes(900)).toBe(passes(1));
  });
});
