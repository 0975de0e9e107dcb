import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { documentOf, type RunResult } from "@clplay/protocol";
import { darktable, unpacked } from "../inputs.ts";
import type { Stage } from "../stage.ts";

const boundsOf = ({ checks }: RunResult) => checks.find(({ name }) => name === "bounds")?.outcome;

/** Runs each kernel of a folder with nothing given. Oclgrind then gets the fitted setup of each that was called good. */
async function trial(stage: Stage, folder: string): Promise<void> {
  const { client, device } = await stage.agent();
  const simulator = (await client.call("devices", {})).devices.find(({ type }) => type === "simulator")?.id;
  const counts = new Map<string, number>();
  for (const file of readdirSync(folder).filter((name) => name.endsWith(".cl"))) {
    const source = { ...documentOf(file, readFileSync(join(folder, file), "utf8")), options: `-I ${folder}` };
    for (const { name } of (await client.call("build", { device, document: source })).kernels) {
      const document = { ...source, launches: [{ kernel: name }] };
      const result = await client.call("run", { device, document, values: 0, repeats: 0 });
      const { coverage, buffers, setup, ok } = result;
      const met = {
        "within bounds": ok && boundsOf(result) === "passed",
        "changes an output": Object.values(buffers).some(({ changed }) => changed === "values"),
        "reaches half": coverage !== undefined && 2 * coverage.reached >= coverage.statements,
      };
      const second =
        ok && simulator
          ? await client.call("run", {
              device: simulator,
              document: { ...source, ...setup, options: `${source.options} -cl-opt-disable` },
              values: 0,
            })
          : undefined;
      const facts = {
        kernels: true,
        ...met,
        "all three": Object.values(met).every(Boolean),
        "within bounds on Oclgrind too": second?.runId && boundsOf(second) !== "failed",
        "out of bounds on Oclgrind": second && boundsOf(second) === "failed",
      };
      for (const [fact, holds] of Object.entries(facts)) counts.set(fact, (counts.get(fact) ?? 0) + Number(!!holds));
      if (!facts["all three"] || facts["out of bounds on Oclgrind"]) console.log(file, name, JSON.stringify(facts));
    }
  }
  console.log(Object.fromEntries(counts));
}

export async function proposalsTrial(stage: Stage): Promise<void> {
  await trial(stage, darktable().folder);
  await trial(stage, unpacked("python3-silx", "usr/lib/python3/dist-packages/silx/resources/opencl"));
}
