import { appendFileSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { ClDocument, RunResult } from "@clplay/protocol";
import { darktable, unpacked } from "../inputs.ts";
import { root, type Stage } from "../stage.ts";
import { type Agent, agentsOn, kernelsOf, shared } from "../trials.ts";

const DETAILS = join(root, ".cache/proposals.jsonl");

const boundsOf = ({ checks }: RunResult) => checks.find(({ name }) => name === "bounds")?.outcome;

/** Runs a kernel with nothing given, and then its fitted setup on Oclgrind. */
async function factsOf(document: ClDocument, { client, device }: Agent, simulator: string) {
  const result = await client.call("run", { device, document, values: 0, repeats: 0 });
  const { coverage, buffers, setup, ok } = result;
  const met = {
    "within bounds": ok && boundsOf(result) === "passed",
    "changes an output": Object.values(buffers).some(({ changed }) => changed === "values"),
    "reaches half": coverage !== undefined && 2 * coverage.reached >= coverage.statements,
  };
  // With optimisation, Oclgrind would miss the reads that are left out.
  const fitted = { ...document, ...setup, options: `${document.options} -cl-opt-disable` };
  const second =
    setup && (await client.call("run", { device: simulator, document: fitted, values: 0, timeoutSeconds: 120 }));
  const isOutside = second !== undefined && boundsOf(second) === "failed";
  const isJudged = isOutside || second?.runId !== undefined;
  const facts = {
    kernels: true,
    ...met,
    "all three": Object.values(met).every(Boolean),
    "judged by Oclgrind": isJudged,
    "Oclgrind agrees": isJudged && isOutside === (boundsOf(result) === "failed"),
    "called good while out of bounds": ok && isOutside,
  };
  const told = [result, second].map((run) => run?.diagnostics.find(({ severity }) => severity !== "note")?.message);
  appendFileSync(
    DETAILS,
    `${JSON.stringify({ file: document.main, kernel: document.launches?.[0]?.kernel, ...facts, told, setup })}\n`,
  );
  return facts;
}

export async function proposalsTrial(stage: Stage): Promise<void> {
  const agents = await agentsOn(stage);
  const simulator = (await agents[0]?.client.call("devices", {}))?.devices.find(({ type }) => type === "simulator");
  if (!simulator) throw new Error("This trial needs Oclgrind.");
  const folders = [
    darktable().folder,
    unpacked("ufo-filters-data", "usr/share/ufo"),
    unpacked("python3-silx", "usr/lib/python3/dist-packages/silx/resources/opencl"),
  ];
  const files = folders.flatMap((folder) =>
    readdirSync(folder).flatMap((name) => (name.endsWith(".cl") ? { folder, name } : [])),
  );
  const kernels = await shared(agents, files, async ({ folder, name }, agent) =>
    (await kernelsOf(name, folder, agent)).map((document) => ({ folder, document })),
  );
  rmSync(DETAILS, { force: true });
  const all = await shared(agents, kernels.flat(), async ({ folder, document }, agent) => ({
    folder,
    facts: await factsOf(document, agent, simulator.id),
  }));
  for (const folder of folders) {
    const counts = new Map<string, number>();
    for (const [fact, holds] of all.flatMap((one) => (one.folder === folder ? Object.entries(one.facts) : [])))
      counts.set(fact, (counts.get(fact) ?? 0) + Number(holds));
    console.log(folder, Object.fromEntries(counts));
  }
  console.log(`${DETAILS} has a line for each kernel.`);
}
