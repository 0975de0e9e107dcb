import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { summarize } from "@clplay/experiment/data";
import { describeConfiguration } from "@clplay/experiment/tuning";
import type { ClDocument } from "@clplay/protocol";
import { smallKernel, withEdit } from "../inputs.ts";
import { report } from "../report.ts";
import { CLPLAY, root, type Stage } from "../stage.ts";
import { SETTLE_MS } from "./builds.ts";

/** Both sides start as they are after an edit: the agent has built the source once, and the loop's context is warm. */
export async function tuning(stage: Stage): Promise<void> {
  const example = (name: string) => readFileSync(join(root, "examples", name), "utf8");
  const source = () => withEdit(example("matmul.cl"));
  const document: ClDocument = { ...JSON.parse(example("matmul.clplay.json")), files: { "matmul.cl": source() } };
  const { client, device } = await stage.agent();
  const bare = stage.bare();
  await Promise.all([client.call("build", { device, document }), bare("build", { source: smallKernel() })]);
  // A GPU's context can take seconds.
  await delay(3 * SETTLE_MS);

  const startedAt = performance.now();
  const { best, trials } = await client.call("tune", { device, document });
  const ours = performance.now() - startedAt;
  if (!best || trials.some(({ ok }) => !ok)) throw new Error("Every configuration of the example must be valid.");
  const space = {
    side: Number(document.defines?.N),
    configurations: trials.map(({ defines, local }) => ({ defines, local })),
  };
  const usual = await bare("sweep", { ...space, source: source(), buildsOnce: false });
  const once = await bare("sweep", { ...space, source: source(), buildsOnce: true });
  const what = `Tune, ${trials.length} configurations of ${new Set(trials.map(({ defines }) => JSON.stringify(defines))).size} programs`;
  report({ what, through: "socket", ours, baseline: ["the usual loop", usual.milliseconds], target: { times: 1 / 2 } });
  report({
    what,
    through: "socket",
    ours,
    baseline: ["a loop that builds each once", once.milliseconds],
    target: { times: 1 / 1.5 },
  });

  const rival = usual.winner ?? best;
  const [mine, theirs] = (await bare("duel", { ...space, source: source(), configurations: [best, rival] })).map(
    summarize,
  );
  if (!mine || !theirs) return;
  const allowed = Math.max(0.05 * theirs.medianMs, (mine.spreadMs + theirs.spreadMs) / 2);
  report({
    what: `Its winner, ${describeConfiguration(best)}`,
    through: "socket",
    ours: mine.medianMs,
    baseline: [describeConfiguration(rival), theirs.medianMs],
    target: { more: allowed },
  });

  const cold = await stage.time(
    ...CLPLAY,
    "tune",
    stage.write("matmul.json", { ...document, files: { "matmul.cl": source() } }),
    "-d",
    device,
  );
  report({
    what: `${what}, from a cold start`,
    through: "command line",
    ours: cold,
    baseline: ["the usual loop, warm", usual.milliseconds],
  });
}
