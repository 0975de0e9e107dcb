import { type PlanContext, planRun } from "@clplay/experiment/plan";
import type { Setup, Size } from "@clplay/protocol";
import { stemOf } from "@clplay/protocol/paths";
import { quoteWord } from "@clplay/source/options";
import { buildCode } from "./build.ts";
import { Declarations } from "./declarations.ts";
import { helpersFor } from "./helpers/index.ts";
import { buffersCode } from "./inputs.ts";
import { launchesCode } from "./launches.ts";
import { mainCode } from "./main.ts";
import { resultsCode } from "./results.ts";
import type { ExportedCode } from "./sources.ts";
import { comment, paragraphs } from "./text.ts";

export interface ExportedRun {
  /** The name of the C file, for the commands that compile it. */
  name: string;
  /** The name of the document's main file. */
  title: string;
  code: ExportedCode;
  /** A completed setup. */
  setup: Setup;
  steps: Size;
}

function introduction({ name, title }: ExportedRun, { device }: PlanContext): string[] {
  const program = quoteWord(stemOf(name) === name ? `${name}.out` : stemOf(name));
  const compile = `cc -std=c99 -O2 ${quoteWord(name)} -o ${program}`;
  return [
    `Builds, runs and checks ${title} with OpenCL 1.2 or later.`,
    `Exported by clplay for ${device.name} (${device.platform}).`,
    "",
    `  Linux:  ${compile} -lOpenCL`,
    `  macOS:  ${compile} -framework OpenCL`,
    `  Run:    ./${program} [PLATFORM [DEVICE]]`,
    "",
    "PLATFORM and DEVICE are indices from 0; any other argument lists them.",
    "Exit status: 0 after PASSED or RAN, 1 if a build, a run or a check fails, 2 for wrong arguments.",
  ].map((line) => comment(line).trimEnd());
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

/** One C99 file that does what `clplay run` does with the same setup. */
export function hostProgram(run: ExportedRun, planContext: PlanContext): string {
  const usedDefines = new Set<string>();
  const scope = (name: string) => {
    const value = planContext.scope(name);
    if (value !== undefined) usedDefines.add(name);
    return value;
  };
  const context = { ...planContext, scope };
  const plan = planRun(run.setup, run.steps, context);
  const declarations = new Declarations(plan.buffers);
  const launchContext = { steps: plan.steps, context, declarations };
  const buffers = buffersCode(plan.buffers, declarations);
  const launches = paragraphs([
    launchesCode("run_launches", plan.launches, launchContext),
    ...[...plan.references].map(([buffer, reference]) =>
      launchesCode(`reference_${declarations.nameOf(buffer)}`, reference, launchContext),
    ),
  ]);
  const code = paragraphs([
    section("The program", buildCode(run.code, context.device, usedDefines, declarations)),
    section("Buffers", buffers),
    section("Launches", launches),
    section("Results", resultsCode(plan, declarations)),
    section("Main", mainCode(plan, context.device, declarations)),
  ]);
  const helpers = helpersFor(code);
  const text = paragraphs([
    introduction(run, context),
    includes(helpers.has("build_among(")),
    section("Helpers", paragraphs([...helpers.values()].map((helper) => [helper]))),
    section("Types and data", declarations.lines),
    code,
  ]);
  return `${text.join("\n")}\n`;
}
