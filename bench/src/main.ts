import { availableParallelism, cpus } from "node:os";
import { setTimeout as delay } from "node:timers/promises";
import { parseArgs } from "node:util";
import { HEADER } from "./report.ts";
import { POCL, Stage } from "./stage.ts";
import { builds } from "./suites/builds.ts";
import { capture } from "./suites/capture.ts";
import { commands } from "./suites/commands.ts";
import { csharp } from "./suites/csharp.ts";
import { darktableTrial } from "./suites/darktable.ts";
import { data } from "./suites/data.ts";
import { editing, typing } from "./suites/editing.ts";
import { features } from "./suites/features.ts";
import { folder } from "./suites/folder.ts";
import { growth } from "./suites/growth.ts";
import { lsp } from "./suites/lsp.ts";
import { machineCode } from "./suites/machine-code.ts";
import { page } from "./suites/page.ts";
import { clpeak, instructionCounts, profiling } from "./suites/profiling.ts";
import { proposalsTrial } from "./suites/proposals.ts";
import { copy, memory, runs } from "./suites/runs.ts";
import { exporting, testing } from "./suites/testing.ts";
import { tracesTrial, tracing } from "./suites/tracing.ts";
import { tuning } from "./suites/tuning.ts";
import { oclgrind, watching } from "./suites/watching.ts";

const suites: Record<string, (stage: Stage) => Promise<void>> = {
  commands,
  builds,
  folder,
  editing,
  typing,
  lsp,
  page,
  runs,
  memory,
  data,
  copy,
  watching,
  tracing,
  profiling,
  tuning,
  features,
  testing,
  exporting,
  csharp,
  capture,
  asm: machineCode,
  growth,
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { platform: { type: "string", default: POCL } },
});
/** These take many minutes, and run only when named. */
const trials: typeof suites = {
  oclgrind,
  "inst-counts": instructionCounts,
  clpeak,
  darktable: darktableTrial,
  proposals: proposalsTrial,
  traces: tracesTrial,
};
const known = { ...suites, ...trials };
const unknown = positionals.find((name) => !(name in known));
if (unknown) throw new Error(`There is no suite "${unknown}". The suites are: ${Object.keys(known).join(", ")}.`);

const stage = new Stage(values.platform);
console.log(
  `${values.platform}; ${availableParallelism()} cores of ${cpus()[0]?.model}; Node ${process.versions.node}\n\n${HEADER}`,
);
for (const name of positionals.length > 0 ? positionals : Object.keys(suites)) {
  await known[name]?.(stage);
  stage.stopAll();
  await delay(500);
}
process.exit(0);
