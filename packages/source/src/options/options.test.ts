import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import {
  definesForDriver,
  flagsForDriver,
  formatOptions,
  isKnownFlag,
  optionsOf,
  parseOptions,
  quoteWord,
  splitOptions,
} from "./index.ts";

const awkward = fc.string({ unit: fc.constantFrom(..."a-D=I '\"\\\t$é") });

test.each([
  ["  -a \t -b\n", ["-a", "-b"]],
  [`-D V="1 + 2" -I 'a b'`, ["-D", "V=1 + 2", "-I", "a b"]],
  [String.raw`-DS=\"x\" a\ b`, ['-DS="x"', "a b"]],
  [String.raw`-I C:\work\new`, ["-I", String.raw`C:\work\new`]],
  [`'' "it's"`, ["", "it's"]],
])("%s is split into words", (text, words) => {
  expect(splitOptions(text)).toEqual(words);
});

test("quoted words come back whole", () => {
  const roundTrip = fc.property(fc.array(fc.oneof(awkward, fc.string({ unit: "binary" }))), (words) => {
    expect(splitOptions(words.map(quoteWord).join(" "))).toEqual(words);
  });
  fc.assert(roundTrip, { seed: 1, numRuns: 500 });
});

test("a shell reads quoted words in the same way", () => {
  const words = fc.sample(awkward, { seed: 2, numRuns: 200 });
  const printed = execFileSync("sh", ["-c", `printf '%s\\n' ${words.map(quoteWord).join(" ")}`], { encoding: "utf8" });
  expect(printed).toBe(`${words.join("\n")}\n`);
});

test("any text is refused as bad input, or survives being formatted and parsed again", () => {
  const stable = fc.property(awkward, (text) => {
    let options: unknown;
    try {
      options = parseOptions(text);
    } catch (error) {
      expect(error).toMatchObject({ kind: "invalidParams" });
      return;
    }
    expect(parseOptions(formatOptions(options))).toEqual(options);
  });
  fc.assert(stable, { seed: 3, numRuns: 2000 });
});

test.each([
  ['-DX="1', "never closed"],
  ["-w -I", "-I needs a value"],
  ["-D 1=2", "is not a define"],
  ["-w\0", "NUL"],
])("%j is refused", (text, message) => {
  expect(() => parseOptions(text)).toThrow(message);
});

test("a platform's options follow the common ones, and the table of defines wins", () => {
  const document = {
    options: "-w -DA=1 -DB=1",
    platformOptions: { nvidia: "-cl-nv-verbose -DA=2", POCL: "-g", "": "-never" },
    defines: { B: 3 },
  };
  const on = (platform, suffix) => formatOptions(optionsOf(document, { platform, suffix }));
  expect(on("NVIDIA CUDA", "NV")).toBe("-w -cl-nv-verbose -DA=2 -DB=3");
  expect(on("Portable Computing Language", "pocl")).toBe("-w -g -DA=1 -DB=3");
});

test("defines go in the option string only where every driver keeps them whole", () => {
  expect(definesForDriver(parseOptions("-DA=(1<<2) -DB"))).toEqual({ words: ["-DA=(1<<2)", "-DB=1"], lines: [] });
  expect(definesForDriver(parseOptions("-DA='1 + 2' -DB")).lines).toEqual(["#define A 1 + 2\n", "#define B 1\n"]);
});

test("only flags that change no code are added, and only where the device has them", () => {
  const flags = (version, extensions) => flagsForDriver(parseOptions("-w"), { version, extensions });
  expect(flags("OpenCL 1.1", [])).toEqual(["-w"]);
  expect(flags("OpenCL 3.0", ["cl_nv_compiler_options"])).toEqual(["-w", "-cl-kernel-arg-info", "-cl-nv-verbose"]);
});

test("flags that can load or write files are not known ones", () => {
  const known = ["-cl-mad-enable", "-cl-std=CL2.0", "-Wall", "-O2"];
  const others = ["-load", "-fplugin=a.so", "-Xclang", "-Wl,-o", "-Wp,-MD,a", "@file", "-include", "-o", "-w -o"];
  expect([...known, ...others].filter(isKnownFlag)).toEqual(known);
});
