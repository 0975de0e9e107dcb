import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { type ClDocument, documentOf } from "@clplay/protocol";
import type { Stage } from "./stage.ts";

export type Agent = Awaited<ReturnType<Stage["agent"]>>;

/** A trial's kernels are too small to fill a processor, so each core gets an agent. */
export function agentsOn(stage: Stage): Promise<Agent[]> {
  Object.assign(stage.env, { POCL_MAX_PTHREAD_COUNT: "2", OCLGRIND_NUM_THREADS: "2" });
  return Promise.all(Array.from({ length: availableParallelism() }, () => stage.agent()));
}

/** Each agent takes the next item as soon as it is free. */
export async function shared<Item, Result>(
  agents: Agent[],
  items: Item[],
  work: (item: Item, agent: Agent) => Promise<Result>,
) {
  const results: Result[] = [];
  const queue = items.entries();
  await Promise.all(
    agents.map(async (agent) => {
      for (const [at, item] of queue) results[at] = await work(item, agent);
    }),
  );
  return results;
}

export async function kernelsOf(path: string, folder: string, { client, device }: Agent): Promise<ClDocument[]> {
  const source = { ...documentOf(path, readFileSync(join(folder, path), "utf8")), options: `-I ${folder}` };
  const { ok, kernels } = await client.call("build", { device, document: source });
  if (!ok) console.log(path, "does not build alone");
  return kernels.map(({ name }) => ({ ...source, launches: [{ kernel: name }] }));
}
