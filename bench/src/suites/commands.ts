import { once } from "node:events";
import { darktable, smallKernel } from "../inputs.ts";
import { report } from "../report.ts";
import { CLPLAY, type Stage } from "../stage.ts";
import { inTurns, timed } from "../timing.ts";

const through = "command line";

export async function commands(stage: Stage): Promise<void> {
  const clplay =
    (...args: string[]) =>
    () =>
      stage.time(...CLPLAY, ...args);
  const small = () => stage.write("small.cl", smallKernel());
  const { basic } = darktable();

  async function startUp() {
    const startedAt = performance.now();
    const { child, client, url } = await stage.serve();
    await Promise.all([client.call("hello", {}), fetch(url).then((response) => response.text())]);
    const milliseconds = performance.now() - startedAt;
    child.kill();
    await once(child, "exit");
    return milliseconds;
  }
  const [node, served, shared, sharedLarge] = await inTurns(
    15,
    () => stage.time(process.execPath, "-e", "0"),
    startUp,
    clplay("share", small()),
    clplay("share", basic),
  );
  report({
    what: "Start-up, to the page and `hello`",
    through,
    ours: served,
    baseline: ["`node -e 0`", node],
    target: { times: 5 },
  });
  report({ what: "Share, small", through, ours: shared, baseline: ["`node -e 0`", node] });
  report({ what: "Share, `basic.cl` with headers", through, ours: sharedLarge, baseline: ["`node -e 0`", node] });

  const [devices, clinfoList, info, clinfo] = await inTurns(
    7,
    clplay("devices"),
    () => stage.time("clinfo", "-l"),
    clplay("info"),
    () => stage.time("clinfo"),
  );
  report({ what: "Device list", through, ours: devices, baseline: ["`clinfo -l`", clinfoList] });
  report({ what: "Capability report", through, ours: info, baseline: ["`clinfo`", clinfo] });

  const [built, bareBuilt, ran, bareRan] = await inTurns(
    21,
    () => clplay("build", small())(),
    () => stage.time(...stage.bareScript, small()),
    () => clplay("run", small())(),
    () => stage.time(...stage.bareScript, small(), "1024"),
  );
  report({ what: "Build, small", through, ours: built, baseline: ["bare script", bareBuilt], target: { times: 1.3 } });
  report({ what: "Build and run, small", through, ours: ran, baseline: ["bare script", bareRan] });
  const [large, bareLarge] = await inTurns(5, clplay("build", basic), () => stage.time(...stage.bareScript, basic));
  report({ what: "Build, `basic.cl`", through, ours: large, baseline: ["bare script", bareLarge] });

  const { client, device } = await stage.agent();
  const [listed, described] = await inTurns(
    15,
    () => timed(() => client.call("devices", {})),
    () => timed(() => client.call("info", { device })),
  );
  report({ what: "Device list", through: "socket", ours: listed, baseline: ["`clinfo -l`", clinfoList] });
  report({ what: "Capability report", through: "socket", ours: described, baseline: ["`clinfo`", clinfo] });
}
