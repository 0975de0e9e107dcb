import { setTimeout as delay } from "node:timers/promises";
import { documentOf } from "@clplay/protocol";
import { darktable, smallKernel, withEdit } from "../inputs.ts";
import { report } from "../report.ts";
import type { Stage } from "../stage.ts";
import { inTurns, timed } from "../timing.ts";

/** Long enough for the agent's spare worker to have warmed up, which it does once. */
export const SETTLE_MS = 2500;

const through = "socket";

export async function builds(stage: Stage): Promise<void> {
  const { client, device } = await stage.agent();
  const [warm, cold] = [stage.bare(), stage.bare()];
  const { basicText, options } = darktable();

  async function build(source: string, given = "") {
    const result = await client.call("build", { device, document: { ...documentOf("k.cl", source), options: given } });
    if (!result.ok) throw new Error(result.log);
    return result;
  }
  const bare =
    (host: typeof warm, name: "build" | "buildOnNewContext", source: () => string, given?: string) => async () =>
      (await host(name, { source: source(), options: given })).milliseconds;
  await Promise.all([build(smallKernel()), bare(warm, "build", smallKernel)()]);
  await delay(SETTLE_MS);

  for (const [size, source, given, rounds] of [
    ["small", smallKernel, "", 31],
    ["`basic.cl`", () => withEdit(basicText), options, 7],
  ] as const) {
    const earlier = source();
    await build(earlier, given);
    const [edited, undone, onWarm, onNew] = await inTurns(
      rounds,
      () => timed(() => build(source(), given)),
      () => timed(() => build(earlier, given)),
      bare(warm, "build", source, given),
      bare(cold, "buildOnNewContext", source, given),
    );
    report({
      what: `Build, ${size}`,
      through,
      ours: edited,
      baseline: ["warm `clBuildProgram`", onWarm],
      target: { times: 1.1 },
    });
    report({
      what: `Build, ${size}`,
      through,
      ours: edited,
      baseline: ["new context", onNew],
      target: size === "small" ? { times: 0.2 } : undefined,
    });
    report({
      what: `Undone edit, ${size}`,
      through,
      ours: undone,
      baseline: ["a build", edited],
      target: { times: 0.1 },
    });
    const binary = (brief: boolean) => async () => {
      const { buildId } = await build(source(), given);
      return timed(() => client.call("binary", { buildId, brief }));
    };
    const [ours, recorded, theirs] = await inTurns(size === "small" ? 9 : 1, binary(true), binary(false), () =>
      warm("binary", { source: source(), options: given }),
    );
    report({ what: `Binary, ${size}`, through, ours, baseline: ["bare calls", theirs], target: { times: 1.1 } });
    report({
      what: `Binary with the record to launch it, ${size}`,
      through,
      ours: recorded,
      baseline: ["bare calls", theirs],
    });
  }
}
