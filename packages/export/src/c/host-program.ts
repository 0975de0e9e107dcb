import { stemOf } from "@clplay/protocol/paths";
import { quoteWord } from "@clplay/source/options";
import { introductionOf, type Outline } from "../program/outline.ts";
import { paragraphs } from "../program/text.ts";
import { buildCode } from "./build.ts";
import { Declarations } from "./declarations.ts";
import { helpersFor } from "./helpers/index.ts";
import { buffersCode } from "./inputs.ts";
import { launchesCode } from "./launches.ts";
import { mainCode } from "./main.ts";
import { resultsCode } from "./results.ts";
import { comment } from "./text.ts";

function introduction(outline: Outline): string[] {
  const { name } = outline;
  const program = quoteWord(stemOf(name) === name ? `${name}.out` : stemOf(name));
  const compiler = /\.(cpp|cc|cxx)$/i.test(name) ? "c++ -std=c++11" : "cc -std=c99";
  const compile = `${compiler} -O2 ${quoteWord(name)} -o ${program}`;
  return introductionOf(outline, "OpenCL 1.2 or later, as C or as C++", [
    `  Linux:  ${compile} -lOpenCL`,
    `  macOS:  ${compile} -framework OpenCL`,
    `  Run:    ./${program} [PLATFORM [DEVICE]]`,
    "",
    "PLATFORM and DEVICE are indices from 0; any other argument lists them.",
    "Exit status: 0 after PASSED or RAN, 1 if a build, a run or a check fails, 2 for wrong arguments.",
  ]).map((line) => comment(line).trimEnd());
}

const POSIX_FEATURES = "#define _XOPEN_SOURCE 700\n#define _DARWIN_C_SOURCE";
const POSIX_HEADERS = "#include <fcntl.h>\n#include <sys/stat.h>\n#include <unistd.h>";

const includes = (needsPosix: boolean) => [
  POSIX_FEATURES,
  `#define CL_TARGET_OPENCL_VERSION 120
#define CL_SILENCE_DEPRECATION
#ifdef __APPLE__
#include <OpenCL/opencl.h>
#else
#include <CL/cl.h>
#endif

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>`,
  ...(needsPosix ? [POSIX_HEADERS] : []),
];

const section = (title: string, lines: string[]) =>
  lines.length > 0 ? [`// ---- ${title} `.padEnd(100, "-"), "", ...lines] : [];

/** One file, both C99 and C++11, that does what `clplay run` does with the same setup. */
export function cProgram(outline: Outline): string {
  const { plan, data } = outline;
  const declarations = new Declarations(plan.buffers, data);
  const buffers = buffersCode(plan.buffers, declarations);
  const launches = paragraphs([
    launchesCode("run_launches", plan.launches, outline, declarations),
    ...[...plan.references].map(([buffer, reference]) =>
      launchesCode(`reference_${declarations.nameOf(buffer)}`, reference, outline, declarations),
    ),
  ]);
  const code = paragraphs([
    section("The program", buildCode(outline, declarations)),
    section("Buffers", buffers),
    section("Launches", launches),
    section("Results", resultsCode(plan, declarations)),
    section("Main", mainCode(outline, declarations)),
  ]);
  const helpers = helpersFor(code);
  const text = paragraphs([
    introduction(outline),
    includes(helpers.has("build_among(")),
    section("Helpers", paragraphs([...helpers.values()].map((helper) => [helper]))),
    section("Types and data", declarations.lines),
    code,
  ]);
  return `${text.join("\n")}\n`;
}
